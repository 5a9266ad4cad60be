"""A player's data, gathered from each service that holds some."""

from collections.abc import AsyncIterator
from typing import Any

from kahvehane.contracts import accounts, chat, inbox, moderation, reviews, rewards, table_lists, tournaments
from kahvehane.contracts.chat import Line
from kahvehane.contracts.inbox import Notice
from kahvehane.contracts.rewards import PastMatch, PlayerQuery
from kahvehane.contracts.table_lists import MyTable, TablesQuery
from kahvehane_gateway.context import RequestContext
from kahvehane_gateway.visibility import named_for_asker


async def collect_personal_data(context: RequestContext) -> dict[str, Any]:
    me = context.me.id
    context.app.limits.downloads.of(me).take_or_refuse()
    entered = await context.ask(tournaments.ENTERED_BY, me)
    return {
        "account": await context.ask(accounts.ACCOUNT_DATA, me),
        "moderation": (await context.ask(moderation.ACTS_ON, me)).acts,
        "notifications": await context.ask(inbox.NOTIFICATION_SETTINGS, me),
        "push_subscriptions": await context.ask(inbox.SUBSCRIPTIONS, me),
        "inbox": await _notices(context),
        "careers": (await context.ask(rewards.PROFILE, PlayerQuery(me, me))).careers,
        "matches": [each async for each in _matches(context)],
        "tables": [each async for each in _tables(context)],
        "tournaments": [each for each, _ in await named_for_asker(context, entered.tournaments, me)],
        "coaching": await context.ask(reviews.COACHING_DATA, me),
        "chat": [each async for each in _lines(context)],
    }


async def _notices(context: RequestContext) -> list[Notice]:
    notices: list[Notice] = []
    while page := await context.ask_as_player(inbox.ALL_NOTICES, len(notices)):
        notices += page
    return notices


async def _matches(context: RequestContext) -> AsyncIterator[PastMatch]:
    offset: int | None = 0
    while offset is not None:
        page = await context.ask(rewards.MATCHES, PlayerQuery(context.me.id, context.me.id, offset))
        offset = page.next_offset
        for match in page.matches:
            yield match


async def _tables(context: RequestContext) -> AsyncIterator[MyTable]:
    offset: int | None = 0
    while offset is not None:
        page = await context.ask(table_lists.TABLES_OF, TablesQuery(context.me.id, offset))
        offset = page.next_offset
        for table in page.tables:
            yield table


async def _lines(context: RequestContext) -> AsyncIterator[Line]:
    after = 0
    while lines := (await context.ask_as_player(chat.CHAT_OF_PLAYER, after)).lines:
        after = lines[-1].number
        for line in lines:
            yield line
