"""The system's Prometheus, fetched as the servers are if it is not installed."""

from functools import partial

from kahvehane_cli.private import apt
from kahvehane_cli.private.programs import Wanted, provide


def program(name):
    """`prometheus` or `promtool`."""
    wanted = Wanted(
        "Prometheus", "prometheus", (2, 40), "prometheus", partial(apt.unpack_package, "prometheus")
    )
    return provide(wanted).path.with_name(name)
