"""The review of a table, and the daily practice."""

from kahvehane.plugins.web import Page, Request, TableRequest
from kahvehane.table.ids import TableId


async def review_page(request: TableRequest) -> Page:
    view = await request.view()
    people = await request.players(seat.player for seat in view.table.seats)
    game = TableId.parse(view.table.id).game
    return Page("okey/review.html", {"game": game, "table": view.table, "seat": view.seat, "people": people})


async def practice_page(_request: Request) -> Page:
    return Page("okey/practice.html", {})


TABLE_PAGES = {"review": review_page}
PAGES = {"/okey/practice": practice_page}
