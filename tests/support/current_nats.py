"""The nats-server that deploy/ ships, beside the one that `kahvehane up` would choose on this machine."""

import os
from functools import partial

from kahvehane_cli.local_servers import apt, nats_release
from kahvehane_cli.local_servers.programs import NATS, POSTGRES, provide

SHIPPED = tuple(map(int, nats_release.VERSION.split(".")))
CURRENT_NATS = NATS._replace(oldest=SHIPPED, unpack=partial(apt.unpack_nats, SHIPPED, "sid"))


def current_nats():
    return provide(CURRENT_NATS, folder="nats-server-current")


def folders_with(nats):
    """A `server_path` on which this is the NATS."""
    return os.pathsep.join(str(each.path.parent) for each in (nats, provide(POSTGRES)))
