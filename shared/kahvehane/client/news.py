"""A player's challenges and table starts, as they come."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, suppress
from typing import Literal, NamedTuple

import aiohttp

from kahvehane.api.frames import NewsFrame, Rejected, UnendedTables
from kahvehane.client.decoding import UnknownType, decode
from kahvehane.client.socket import redialling
from kahvehane.contracts.table_lists import MyTable
from kahvehane.refusal import Refused


class TableNews(NamedTuple):
    kind: Literal["challenge", "start"]
    table: MyTable


async def table_news(
    dial: Callable[[], Awaitable[aiohttp.ClientWebSocketResponse]], patience: float
) -> AsyncIterator[TableNews]:
    """Each frame lists every table, so nothing is missed while the socket is down."""
    told: set[tuple[str, str]] = set()
    async with aclosing(redialling(dial, patience)) as sockets:
        async for socket in sockets:
            async with socket:
                while (message := await socket.receive()).type is aiohttp.WSMsgType.TEXT:
                    if (tables := _tables_in(message.data)) is None:
                        continue
                    current = [news for table in tables if (news := _news_of(table))]
                    fresh = [news for news in current if (news.kind, news.table.table) not in told]
                    unended = {table.table for table in tables}
                    told = {(kind, table) for kind, table in told if table in unended}
                    told |= {(news.kind, news.table.table) for news in fresh}
                    for news in fresh:
                        yield news


def _tables_in(text: str) -> list[MyTable] | None:
    with suppress(UnknownType):
        frame = decode(text, NewsFrame)  # type: ignore[arg-type,var-annotated]
        if isinstance(frame, Rejected):
            raise Refused(frame.code, frame.detail)
        if isinstance(frame, UnendedTables):
            return frame.tables
    return None


def _news_of(table: MyTable) -> TableNews | None:
    if table.seat is None:
        return TableNews("challenge", table)
    return TableNews("start", table) if table.my_turn or table.begun else None
