"""The front page."""

import asyncio
from contextlib import suppress
from typing import Any

from aiohttp import web

from kahvehane.config import installed
from kahvehane.contracts.computer import CAN_PLAY
from kahvehane.contracts.friends import Friends
from kahvehane.contracts.rooms import RoomSummary
from kahvehane.contracts.table_lists import MyTable, MyTables
from kahvehane.contracts.tournaments import TournamentSummary
from kahvehane.log.playtime import wall_time
from kahvehane.messaging.bus import Unavailable
from kahvehane.refusal import Refused
from kahvehane.table.ids import TableId
from kahvehane_gateway.features.clubs.api import club_called
from kahvehane_gateway.features.friends.api import friends
from kahvehane_gateway.features.rooms.api import my_rooms
from kahvehane_gateway.features.tables.api import in_play, my_tables, open_tables
from kahvehane_gateway.features.tables.gathering import seeks
from kahvehane_gateway.features.tournaments.api import if_available, tournaments_in
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.pages import Pages
from kahvehane_gateway.http.rendering import render, shown_games

_A_DAY = 24 * 3600 * 1000

pages = Pages()


@pages("/")
async def home(context: RequestContext) -> web.Response:
    rival = context.request.query.get("challenge", "")
    club = await club_called(context, context.text("club")) if context.text("club") else None
    lists = None
    with suppress(TimeoutError, Unavailable):  # play need not wait for the lists: the page fetches them again
        lists = await asyncio.wait_for(_lists(context), 0.5)
    games = [game for game in shown_games() if installed.has_bot(game)]
    reasons = await asyncio.gather(*(_why_away(context, game) for game in games))
    why_away = dict(zip(games, reasons, strict=True))
    return render(context, "home/page.html", why_away=why_away, rival=rival, lists=lists, club=club)


@pages("/lists")
async def lists(context: RequestContext) -> web.Response:
    """The part of the front page that it fetches again and again."""
    return render(context, "home/lists.html", lists=await _lists(context))


@pages("/session")
async def session(context: RequestContext) -> web.Response:
    """For scripts, which cannot read the cookie. Being nobody is no error here."""
    me = context.visitor
    return web.json_response({"name": me.name if me else None, "registered": bool(me and me.registered)})


async def _why_away(context: RequestContext, game: str) -> str | None:
    try:
        with suppress(Unavailable):  # a restart is no reason to hold up the page
            await CAN_PLAY.ask(context.app.bus, game, max_wait=0.5)
    except Refused as refused:
        return refused.detail
    return None


async def _lists(context: RequestContext) -> dict[str, Any]:
    everyones = asyncio.gather(
        seeks(context),
        open_tables(context),
        in_play(context),
        if_available(tournaments_in(context, club=None)),
    )
    visitors = asyncio.gather(_mine(context), _rooms(context), _friends(context))
    (searches, waiting, playing, events), (mine, own_rooms, own_friends) = await asyncio.gather(
        everyones, visitors
    )
    me = context.visitor_id
    own = {each.table for each in mine.tables}
    offered = [each for each in waiting.tables if each.host.id != me and each.table not in own]
    watchable = [each for each in playing.tables if me not in each.players]
    seated = [
        *(each.players for each in watchable),
        *(each.players + each.challenged for each in mine.tables),
    ]
    playtime = context.app.playtime
    people = await context.players(player for players in seated for player in players)
    return {
        "offered": [*searches.seeks, *offered],
        "rooms": own_rooms,
        "last": _to_play_again(mine),
        "in_play": watchable,
        "mine": mine,
        "tournaments": [each for each in events if _is_news(each)],
        "friends": own_friends,
        "offset": context.number("offset"),
        "people": people,
        "me": me,
        "now": {each.table: playtime.now(TableId.parse(each.table).clock).time for each in mine.tables},
    }


async def _mine(context: RequestContext) -> MyTables:
    return await my_tables(context) if context.visitor else MyTables([], None)


async def _rooms(context: RequestContext) -> list[RoomSummary]:
    return (await my_rooms(context)).rooms if context.visitor else []


def _to_play_again(mine: MyTables) -> MyTable | None:
    """The last match that was played, unless a room or a tournament leads to the next."""
    last = next((each for each in mine.tables if each.outcome and each.outcome.ranks), None)
    return None if not last or last.room or last.tournament else last


async def _friends(context: RequestContext) -> Friends:
    is_member = context.visitor and context.visitor.registered
    return await friends(context) if is_member else Friends([], [], [])


def _is_news(tournament: TournamentSummary) -> bool:
    """A cancellation is, to those who had entered."""
    is_near = abs(tournament.terms.starts_at - wall_time()) < _A_DAY
    if tournament.phase == "cancelled":
        return is_near and tournament.entered
    return tournament.phase != "finished" and (is_near or tournament.entered)
