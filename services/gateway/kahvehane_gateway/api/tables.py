"""Finding a table, sitting at it, and looking back on it."""

from msgspec import Raw, json

from kahvehane.api import Nothing, RequestId
from kahvehane.api.frames import View
from kahvehane.api.reviews import Hint, Review, ReviewProgress
from kahvehane.api.tables import MyTables, OpenTable, OpenTables, Placings, Seek, Seeking, TablesInPlay
from kahvehane.calls import decoded
from kahvehane.messages import bots, lobby, projections
from kahvehane.messages.projections import TablesOf
from kahvehane.messages.referee import Sit, referee_of
from kahvehane.refusal import Refused
from kahvehane.table.placings import placings_at
from kahvehane_gateway.api.endpoints import Endpoints
from kahvehane_gateway.visit import Visit

_request_id = json.Decoder(RequestId).decode

api = Endpoints()


@api("GET", "/tables")
async def open_tables(visit: Visit) -> OpenTables:
    """The newest listed tables that wait for players."""
    return await visit.ask(lobby.OPEN_TABLES, visit.visitor_id or "")


@api("GET", "/watch")
async def in_play(visit: Visit) -> TablesInPlay:
    """The newest listed live tables that are being played."""
    return await visit.ask(projections.IN_PLAY, Nothing())


@api("GET", "/me/tables", query=("offset",))
async def my_tables(visit: Visit) -> MyTables:
    return await visit.ask(projections.TABLES_OF, TablesOf(visit.me.id, visit.number("offset")))


@api("POST", "/tables", status=201, idempotent=True)
async def host(visit: Visit, wish: OpenTable) -> View:
    """Open a table and take its first seat. The same `id` gives the same table."""
    if wish.challenge is not None:  # each rings somebody's bell
        visit.house.limits.challenges.of(visit.me.id).take_or_refuse()
    return await visit.wish(lobby.HOST, wish)


@api("PUT", "/me/seek", idempotent=True)
async def seek(visit: Visit, wish: Seek) -> Seeking:
    """Ask to be paired. Repeat it about once a second, with the same `id`, until it names a table."""
    return await visit.wish(lobby.SEEK, wish)


@api("DELETE", "/me/seek", query=("id",))
async def stop_seeking(visit: Visit) -> Seeking:
    """Stop the search with this `id`, even one that has yet to arrive; without `id`, the current one."""
    if "id" in visit.request.query:
        seek_id = decoded(_request_id, json.encode(ascii(visit.request.query["id"])[1:-1]))
        return await visit.wish(lobby.CANCEL_SEEK, seek_id)
    return await visit.ask(lobby.STOP_SEEKING, visit.me.id)


@api("GET", "/tables/{table}")
async def view(visit: Visit) -> View:
    """The table as you may see it now."""
    return await visit.view()


@api("GET", "/tables/{table}/placings")
async def placings(visit: Visit) -> Placings:
    """Who won and who lost an ended table."""
    table = (await visit.view()).table
    if not table.outcome:
        raise Refused("not_ended", "a table has placings once it has ended")
    return Placings(placings_at(table))


@api("POST", "/tables/{table}/seat", idempotent=True)
async def join(visit: Visit) -> View:
    """Take a free seat."""
    return await visit.ask(lobby.JOIN, _sit(visit))


@api("POST", "/tables/{table}/decline", idempotent=True)
async def decline(visit: Visit) -> View:
    """Close a table at which a seat is kept for you."""
    return await visit.ask(referee_of(visit.table.game).decline, _sit(visit))


@api("POST", "/tables/{table}/rematch")
async def rematch(visit: Visit) -> View:
    return await visit.ask(lobby.REMATCH, _sit(visit))


@api("GET", "/tables/{table}/hint", anyone=False)
async def hint(visit: Visit) -> Hint:
    """What the computer would play in your place."""
    visit.house.limits.hints.of(visit.me.id).take_or_refuse()
    return await visit.ask(bots.HINT, await visit.view())


@api("POST", "/tables/{table}/review", anyone=True, idempotent=True)
async def ask_for_review(visit: Visit) -> ReviewProgress:
    return await visit.ask(bots.ASK_FOR_REVIEW, str(visit.table))


@api("GET", "/tables/{table}/review", holds=Review)
async def review(visit: Visit) -> Raw:
    return Raw(await visit.ask_for_all(bots.REVIEW))


def _sit(visit: Visit) -> Sit:
    player = visit.me.id
    return Sit(str(visit.table), player)
