"""Routes for finding, opening, joining and reviewing tables."""

from typing import Any

from msgspec import Raw, json

from kahvehane.api.frames import Spectators, View
from kahvehane.config import installed
from kahvehane.contracts import Nothing, RequestId, reviews, table_lists, tables
from kahvehane.contracts.http import NOT_FOUND
from kahvehane.contracts.referee import SeatRequest, referee_of
from kahvehane.contracts.reviews import ReviewProgress
from kahvehane.contracts.table_lists import MyTable, MyTables, TablesInPlay, TablesQuery
from kahvehane.contracts.tables import NOT_SEATED, OpenTable, OpenTables, Place, Placings, Seek, Seeking
from kahvehane.contracts.text import escaped
from kahvehane.messaging.calls import decoded
from kahvehane.plugins.web import Rate
from kahvehane.table.game import optional_parts
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.endpoints import AnyOf, Endpoints

_HINT_TIMEOUT = 20  # the computer thinks at a low priority, so a busy machine slows it first
_FINDING_TABLES = Rate(burst=2000, per_second=20)  # a program can play several matches a second
_request_id = json.Decoder(RequestId).decode

api = Endpoints("tables")


def _of_any_game(part: str) -> AnyOf:
    """For OpenAPI: the types of the games' hints or reviews."""
    types = [getattr(optional_parts(installed.game(name)), part) for name in installed.game_names()]
    return AnyOf(tuple(dict.fromkeys(each for each in types if each)))


@api("GET", "/tables")
async def open_tables(context: RequestContext) -> OpenTables:
    """The newest 50 listed tables that wait, but for a live one whose host is playing another."""
    return await context.ask(tables.OPEN_TABLES, context.visitor_id or "")


@api("GET", "/watch")
async def in_play(context: RequestContext) -> TablesInPlay:
    """The newest 10 listed live tables that are being played."""
    return await context.ask(table_lists.IN_PLAY, Nothing())


@api("GET", "/me/tables", query=("offset",))
async def my_tables(context: RequestContext) -> MyTables:
    """Your tables, 20 at a time, first those that wait for you. `seat` is null until you accept one."""
    return await context.ask(table_lists.TABLES_OF, TablesQuery(context.me.id, context.number("offset")))


@api("POST", "/tables", status=201, idempotent=True, rate=_FINDING_TABLES)
async def host(context: RequestContext, body: OpenTable) -> View:
    """Open a table and take its first seat. The same `id` gives the same table."""
    if body.challenge is not None or body.invite:  # each notifies somebody
        context.app.limits.challenges.of(context.me.id).take_or_refuse()
    return await context.ask_as_player(tables.HOST, body)


@api("PUT", "/me/seek", idempotent=True, rate=_FINDING_TABLES)
async def seek(context: RequestContext, body: Seek) -> Seeking:
    """Ask to be paired. Repeat it about once a second, with the same `id`, until it names a table."""
    return await context.ask_as_player(tables.SEEK, body)


@api("DELETE", "/me/seek", query=("id",))
async def stop_seeking(context: RequestContext) -> Seeking:
    """Stop the search with this `id`, even one that has yet to arrive; without `id`, the current one."""
    if "id" in context.request.query:
        seek_id = decoded(_request_id, json.encode(escaped(context.request.query["id"])))
        return await context.ask_as_player(tables.CANCEL_SEEK, seek_id)
    return await context.ask(tables.STOP_SEEKING, context.me.id)


@api("GET", "/tables/{table}")
async def view(context: RequestContext) -> View:
    """The table as you may see it now."""
    return await context.view()


@api("GET", "/tables/{table}/placings")
async def placings(context: RequestContext) -> Placings:
    """Each seat's rank and verdict at an ended table. Whoever has left ranks last."""
    seen = await context.view()
    if not seen.table.outcome:
        raise tables.NOT_ENDED("a table has placings once it has ended")
    return Placings(seen.placings)


@api("POST", "/tables/{table}/seat", idempotent=True, rate=_FINDING_TABLES)
async def join(context: RequestContext) -> View:
    """Take a free seat."""
    return await context.ask(tables.JOIN, _sit(context))


@api("PUT", "/tables/{table}/place")
async def choose_place(context: RequestContext, body: Place) -> View:
    """At a waiting table with teams: sit down in this place, or move to it."""
    return await context.ask(tables.JOIN, SeatRequest(str(context.table), context.me.id, place=body.place))


@api("POST", "/tables/{table}/decline", idempotent=True)
async def decline(context: RequestContext) -> View:
    """Close a table at which a seat is kept for you."""
    return await context.ask(referee_of(context.table.game).decline, _sit(context))


@api("POST", "/tables/{table}/rematch", rate=_FINDING_TABLES)
async def rematch(context: RequestContext) -> View:
    """Sit at the next table, whose seats are kept for the same people. If it has ended, open another."""
    return await context.ask(tables.REMATCH, _sit(context))


@api("GET", "/tables/{table}/hint", anyone=False, holds=_of_any_game("hint_type"))
async def hint(context: RequestContext) -> Raw:
    """What the hard computer would play in your place, at your table against the computer."""
    context.app.limits.hints.of(context.me.id).take_or_refuse()
    return await context.ask(reviews.HINT, await context.view(), _HINT_TIMEOUT)


@api("POST", "/tables/{table}/review", anyone=True, idempotent=True)
async def ask_for_review(context: RequestContext) -> ReviewProgress:
    """Ask for an ended match's review, and repeat to follow it. After three failures it waits a day."""
    table = str(context.table)
    return await context.app.limits.new_reviews.ask(
        context.visitor_id or context.caller.address,
        table,
        lambda: context.ask(reviews.ASK_FOR_REVIEW, table),
    )


@api("GET", "/tables/{table}/review", holds=_of_any_game("review_type"))
async def review(context: RequestContext) -> Raw:
    """The review of an ended match, once it is ready."""
    return Raw(await context.ask_for_all(reviews.REVIEW))


def _sit(context: RequestContext) -> SeatRequest:
    player = context.me.id
    return SeatRequest(str(context.table), player)


@api("GET", "/tables/{table}/spectators", anyone=False, tag="spectators")
async def spectators(context: RequestContext) -> Spectators:
    """Who has the socket of your private table open, and no seat."""
    player = context.me.id
    table = (await context.view()).table
    if table.seat_of(player) is None:
        raise NOT_SEATED("only a table's players are shown its spectators")
    if table.setup.listed:
        raise NOT_FOUND("anyone may watch a listed table, so its spectators are not shown")
    return context.app.spectators.at(table.id)


@api.export
async def export(context: RequestContext) -> dict[str, Any]:
    found: list[MyTable] = []
    offset: int | None = 0
    while offset is not None:
        page = await context.ask(table_lists.TABLES_OF, TablesQuery(context.me.id, offset))
        found += page.tables
        offset = page.next_offset
    return {"tables": found, "coaching": await context.ask(reviews.COACHING_DATA, context.me.id)}
