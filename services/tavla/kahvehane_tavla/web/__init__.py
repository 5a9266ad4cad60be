"""Tavla's pages."""

from pathlib import Path

from kahvehane.plugins.web import Page, TableRequest, WebPart


async def review_page(request: TableRequest) -> Page:
    view = await request.view()
    people = await request.players(seat.player for seat in view.table.seats)
    return Page("tavla/review.html", {"table": view.table, "seat": view.seat, "people": people})


WEB = WebPart(Path(__file__).parent, position=10, table_pages={"review": review_page})
