"""Who may see a club's tables."""

from aiohttp import web
from aiohttp.typedefs import Handler

from kahvehane.contracts.accounts import NO_SESSION
from kahvehane.contracts.clubs import CLUB_OF_TABLE, MEMBERS_ONLY, STANDING, ClubQuery
from kahvehane.refusal import Refused
from kahvehane.table import ids
from kahvehane_gateway.http.context import RequestContext

TABLE_CLUB = web.RequestKey("table_club", str)


@web.middleware
async def guard_club_tables(request: web.Request, handler: Handler) -> web.StreamResponse:
    """It goes by the path, so that a new route cannot forget it."""
    if ids.SPELLING.fullmatch(table := request.match_info.get("table", "")):
        context = RequestContext(request)
        request[TABLE_CLUB] = await context.ask(CLUB_OF_TABLE, table)
        await require_table_access(context)
    return await handler(request)


async def require_table_access(context: RequestContext) -> None:
    """Whoever sits at a table keeps it, in the club or not: it is their own game."""
    if not (club := context.request.get(TABLE_CLUB)):
        return
    await context.identify()
    standing = await context.ask(STANDING, ClubQuery(club, context.visitor_id))
    if not standing.is_private or standing.is_member or context.is_moderator:
        return
    if not context.visitor or (await context.view()).seat is None:
        raise shut_out_of_club(context)


def shut_out_of_club(context: RequestContext) -> Refused:
    if not context.visitor:
        return NO_SESSION("this is for a club's members, so sign in first: POST /api/sessions")
    return MEMBERS_ONLY()
