"""The system's Prometheus, fetched as the servers are if it is not installed."""

import subprocess
from contextlib import contextmanager
from functools import partial

from kahvehane_ops.local_servers import apt
from kahvehane_ops.local_servers.programs import RequiredProgram, provide


def program(name):
    """`prometheus` or `promtool`."""
    wanted = RequiredProgram(
        "Prometheus", "prometheus", (2, 40), "prometheus", partial(apt.unpack_package, "prometheus")
    )
    return provide(wanted).path.with_name(name)


def alertmanager():
    """The command. Debian's build reads its templates from /usr/share, so it is shown its own there."""
    name = "prometheus-alertmanager"
    path = provide(
        RequiredProgram("Alertmanager", name, (0, 25), "alertmanager", partial(apt.unpack_package, name))
    ).path
    script = 'mount --bind "$0" /usr/share && exec "$@"'
    return ["unshare", "--map-root-user", "--mount", "sh", "-c", script, path.parents[1] / "share", path]


@contextmanager
def running(*command):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.kill()
