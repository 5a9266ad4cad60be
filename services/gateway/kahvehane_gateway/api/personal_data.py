"""A player's data, gathered from each service that holds some."""

from collections.abc import AsyncIterator
from typing import Any

from kahvehane.api.company import Line
from kahvehane.api.inbox import Notice
from kahvehane.api.rewards import PastMatch
from kahvehane.api.tables import MyTable
from kahvehane.messages import lobby, notify, projections
from kahvehane.messages.projections import About, TablesOf
from kahvehane_gateway.visit import Visit


async def gathered(visit: Visit) -> dict[str, Any]:
    me = visit.me.id
    visit.house.limits.downloads.of(me).take_or_refuse()
    return {
        "account": await visit.ask(lobby.ACCOUNT_DATA, me),
        "notifications": await visit.ask(notify.WANTED, me),
        "push_subscriptions": await visit.ask(notify.SUBSCRIPTIONS, me),
        "inbox": await _notices(visit),
        "careers": (await visit.ask(projections.PROFILE, About(me, me))).careers,
        "matches": [each async for each in _matches(visit)],
        "tables": [each async for each in _tables(visit)],
        "chat": [each async for each in _lines(visit)],
    }


async def _notices(visit: Visit) -> list[Notice]:
    notices: list[Notice] = []
    while page := await visit.wish(notify.ALL_NOTICES, len(notices)):
        notices += page
    return notices


async def _matches(visit: Visit) -> AsyncIterator[PastMatch]:
    offset: int | None = 0
    while offset is not None:
        page = await visit.ask(projections.MATCHES, About(visit.me.id, visit.me.id, offset))
        offset = page.next_offset
        for match in page.matches:
            yield match


async def _tables(visit: Visit) -> AsyncIterator[MyTable]:
    offset: int | None = 0
    while offset is not None:
        page = await visit.ask(projections.TABLES_OF, TablesOf(visit.me.id, offset))
        offset = page.next_offset
        for table in page.tables:
            yield table


async def _lines(visit: Visit) -> AsyncIterator[Line]:
    after = 0
    while lines := (await visit.wish(lobby.SAID_BY, after)).lines:
        after = lines[-1].number
        for line in lines:
            yield line
