"""Finding and checking TCP ports."""

import random
import socket
from contextlib import suppress

from click import ClickException

# Below the range that systems hand out for outgoing connections, one of which could
# otherwise take a server's port in the moment that it is being restarted.
_PRIVATE = range(20_000, 32_000)
_claims: list[socket.socket] = []


def require_free(host: str, port: int) -> None:
    try:
        _bind(host, port)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0].lower()
        raise ClickException(
            f"cannot listen on {host} port {port}: {cause}; choose another with --port"
        ) from None
    with suppress(OSError):
        _claim(port)


def free_port() -> int:
    while True:
        with suppress(OSError):
            _bind("127.0.0.1", port := random.choice(_PRIVATE))
            _claim(port)
            return port


def _claim(port: int) -> None:
    """Its server listens only later, so until then its UDP twin keeps other instances from choosing it."""
    with socket.socket(type=socket.SOCK_DGRAM) as twin:
        twin.bind(("127.0.0.1", port))
        _claims.append(twin.dup())


def _bind(host: str, port: int) -> None:
    socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
