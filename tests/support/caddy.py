"""Caddy, by default the system's, run on loopback with an authority of its own."""

import json
import os
import subprocess
from contextlib import contextmanager
from functools import partial

from kahvehane_ops.local_servers import apt
from kahvehane_ops.local_servers.ports import free_port
from kahvehane_ops.local_servers.programs import RequiredProgram, provide


def systems_caddy():
    wanted = RequiredProgram(
        "Caddy", "caddy", (2, 6), "caddy", partial(apt.unpack_package, "caddy"), version_option="version"
    )
    return provide(wanted).path


@contextmanager
def caddy_running(caddyfile, home, program=None):
    """For a Caddyfile that serves localhost. Gives the path at which its root certificate will appear."""
    caddy = program or systems_caddy()
    environment = os.environ | dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(home))
    adapted = subprocess.run(
        [caddy, "adapt", "--config", caddyfile], capture_output=True, check=True, env=environment
    )
    config = json.loads(adapted.stdout)
    # Only what would reach beyond the test is changed.
    config["admin"] = {"disabled": True}
    config["apps"]["pki"] = {"certificate_authorities": {"local": {"install_trust": False}}}
    config["apps"]["http"]["http_port"] = free_port()
    for server in config["apps"]["http"]["servers"].values():
        server["listen"] = [f"127.0.0.1{address}" for address in server["listen"]]
        server["protocols"] = ["h1", "h2"]  # `free_port` reserves a port by holding its UDP twin
    (home / "caddy.json").write_text(json.dumps(config))
    with (
        (home / "caddy.log").open("wb") as log,
        subprocess.Popen(
            [caddy, "run", "--config", home / "caddy.json"], env=environment, stderr=log
        ) as process,
    ):
        try:
            yield home / "caddy/pki/authorities/local/root.crt"
        finally:
            process.kill()
