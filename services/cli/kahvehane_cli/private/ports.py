import random
import socket

from click import ClickException

# Below the range that systems hand out for outgoing connections, one of which could
# otherwise take a server's port in the moment that it is being restarted.
_PRIVATE = range(20_000, 32_000)
_handed_out: set[int] = set()


def require_free(host: str, port: int) -> None:
    try:
        _bind(host, port)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0].lower()
        raise ClickException(
            f"cannot listen on {host} port {port}: {cause}; choose another with --port"
        ) from None


def free_port() -> int:
    while True:
        port = random.choice(_PRIVATE)
        try:
            _bind("127.0.0.1", port)
        except OSError:
            continue
        if port not in _handed_out:
            _handed_out.add(port)
            return port


def _bind(host: str, port: int) -> None:
    socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
