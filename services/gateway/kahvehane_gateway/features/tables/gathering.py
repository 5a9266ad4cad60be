"""Routes for finding people to play, and for a table that has not begun."""

from kahvehane.contracts import Nothing, tables
from kahvehane.contracts.referee import SeatRequest
from kahvehane.contracts.tables import Lookout, Missing, Seeks, Visit, VisitRequest
from kahvehane.plugins.web import Rate
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.endpoints import Endpoints

_NOW_AND_THEN = Rate(burst=10, per_second=1 / 60)

api = Endpoints("tables")


@api("GET", "/seeks")
async def seeks(context: RequestContext) -> Seeks:
    """The 50 people who have waited longest to be paired. Seek with the same game and options to meet one."""
    return await context.ask(tables.SEEKS, context.visitor_id or "")


@api("POST", "/me/lookouts")
async def look_out(context: RequestContext, body: Lookout) -> Nothing:
    """Get one notice if, within 12 hours, somebody seeks this game or lists a live table of it."""
    return await context.ask_as_player(tables.LOOK_OUT, body)


@api("POST", "/tables/{table}/call-off", idempotent=True)
async def leave_practice(context: RequestContext) -> Nothing:
    """End, with no result, the table that was the `meanwhile` of a search which has found people."""
    return await context.ask(tables.LEAVE_PRACTICE, _own_seat(context))


@api("PUT", "/tables/{table}/visit", idempotent=True)
async def visit_table(context: RequestContext, body: Visit) -> Missing:
    """At your table, before it begins: say that you are there or have gone, and learn who is missing."""
    return await context.ask(tables.VISIT_TABLE, VisitRequest(str(context.table), context.me.id, body.here))


@api("POST", "/tables/{table}/calls", idempotent=True, rate=_NOW_AND_THEN)
async def call_missing(context: RequestContext) -> Missing:
    """Notify those who are missing. Each is told at most once in two minutes."""
    return await context.ask(tables.CALL_MISSING, _own_seat(context))


@api("DELETE", "/tables/{table}/seat", rate=_NOW_AND_THEN)
async def stand_up(context: RequestContext) -> Nothing:
    """Leave a table that has not begun. It closes if you are its host, or if the others cannot play."""
    return await context.ask(tables.STAND_UP, _own_seat(context))


@api("POST", "/tables/{table}/start", idempotent=True)
async def start_with_computers(context: RequestContext) -> Nothing:
    """Computers take the empty seats and those of the missing. A guest may ask if the host is missing."""
    return await context.ask(tables.START_WITHOUT, _own_seat(context))


@api("PUT", "/tables/{table}/next-seat", idempotent=True)
async def want_next_seat(context: RequestContext, body: Visit) -> Nothing:
    """As a spectator of a listed table: while you repeat this, its rematch gives you a computer's seat."""
    return await context.ask(
        tables.WANT_NEXT_SEAT, VisitRequest(str(context.table), context.me.id, body.here)
    )


def _own_seat(context: RequestContext) -> SeatRequest:
    player = context.me.id
    return SeatRequest(str(context.table), player)
