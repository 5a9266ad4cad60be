"""The nats-server that deploy/ ships, and the earlier one that `setup` settles for where it must."""

import os

from kahvehane_cli.local_servers.programs import CURRENT_NATS, NATS, POSTGRES, provide


def current_nats():
    return provide(NATS._replace(oldest=CURRENT_NATS), folder="nats-server-current")


def earlier_nats():
    """Debian 13's, unless this machine has another installed."""
    wanted = NATS._replace(current=(), unpack_current=None, download=None)
    return provide(wanted, folder="nats-server-earlier")


def folders_with(nats):
    """A `server_path` on which this is the NATS."""
    return os.pathsep.join(str(each.path.parent) for each in (nats, provide(POSTGRES)))
