"""Questions and answers that do not fit in one NATS message, which holds 1 MB.

The sender keeps such a message for a few seconds, and sends its address in its place. The receiver asks for
one piece after another, so a large message neither floods a connection nor holds up the moves behind it.
"""

import asyncio
import secrets
from collections.abc import Awaitable, Callable

from kahvehane.messaging.refusals import ANSWER_TOO_LARGE, BUSY, MALFORMED

MAX_BYTES = 32 * 2**20
MAX_KEPT_BYTES = 4 * MAX_BYTES
PIECE_BYTES = 256 * 1024
_KEPT_SECONDS = 5
_MARK = b"@"  # no JSON begins with it
_INBOXES = "_INBOX."

Request = Callable[[str, bytes], Awaitable[bytes]]


class LargeMessages:
    """The large messages that one process has sent, until they have been fetched."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[bytes, asyncio.TimerHandle]] = {}

    def keep(self, data: bytes, inbox: str) -> bytes:
        """Returns what to send in the place of `data`."""
        if len(data) > MAX_BYTES:
            raise ANSWER_TOO_LARGE(f"this needs {len(data)} bytes, and the site sends at most {MAX_BYTES}")
        if len(data) + sum(len(each) for each, _ in self._kept.values()) > MAX_KEPT_BYTES:
            raise BUSY("too many large answers are being sent; send the same request again")
        address = f"{inbox}.{secrets.token_hex(12)}"
        self._keep(address, data)
        return b"%b%b %d" % (_MARK, address.encode(), len(data))

    def piece(self, address: str, offset: int) -> bytes | None:
        """The last piece ends the keeping."""
        if address not in self._kept:
            return None
        data, expiry = self._kept.pop(address)
        expiry.cancel()
        if offset + PIECE_BYTES < len(data):
            self._keep(address, data)
        return data[offset : offset + PIECE_BYTES]

    def _keep(self, address: str, data: bytes) -> None:
        self._kept[address] = (
            data,
            asyncio.get_running_loop().call_later(_KEPT_SECONDS, self._kept.pop, address),
        )


def is_address(data: bytes) -> bool:
    return data.startswith(_MARK)


async def fetch(sent: bytes, request: Request) -> bytes:
    """The message that `sent` stands for."""
    address, _, size = sent.removeprefix(_MARK).decode(errors="replace").partition(" ")
    # Any other subject would let a sender use the receiver's permissions.
    if not (address.startswith(_INBOXES) and address.isprintable() and size.isdecimal()):
        raise MALFORMED("this is not the address of a large message")
    offsets = range(0, min(int(size), MAX_BYTES), PIECE_BYTES)
    return b"".join([await request(address, b"%d" % offset) for offset in offsets])
