"""Documents that may not fit in one NATS message, which holds 1 MB."""

from typing import TYPE_CHECKING

from msgspec import Struct

from kahvehane.messaging.calls import Call

if TYPE_CHECKING:
    from kahvehane.messaging.bus import Bus

PAGE_BYTES = 256 * 1024


class Part(Struct, frozen=True):
    table: str
    offset: int


class Page(Struct, frozen=True):
    data: bytes
    more: bool


async def fetch_all(call: Call[Part, Page], bus: "Bus", table: str) -> bytes:
    data = b""
    more = True
    while more:
        page = await call.ask(bus, Part(table, len(data)))
        data = data + page.data
        more = page.more
    return data
