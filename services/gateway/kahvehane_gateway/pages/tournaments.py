"""The list of tournaments, one tournament, and its view for a wall."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from itertools import groupby
from operator import attrgetter
from typing import Any

import segno
from aiohttp import web

from kahvehane.contracts.rewards import ANNULLED_AMONG
from kahvehane.contracts.tournaments import MatchView, Tournaments, TournamentSummary, TournamentView
from kahvehane.messaging.bus import Unavailable
from kahvehane.tournament.formats import knockout
from kahvehane_gateway.api import clubs, tournaments
from kahvehane_gateway.context import RequestContext
from kahvehane_gateway.pages.rendering import render

_LISTS_WITHIN = 0.5

routes = web.RouteTableDef()


@routes.get("/tournaments")
async def tournaments_page(request: web.Request) -> web.Response:
    context = await RequestContext.identified(request)
    found = await tournaments.list_tournaments(context)
    club = await clubs.club_called(context, context.text("club")) if context.text("club") else None
    return render(context, "tournaments/list.html", tournaments=found.tournaments, club=club)


@routes.get("/tournaments/{tournament}")
async def tournament_page(request: web.Request) -> web.Response:
    context = await RequestContext.identified(request)
    return render(context, "tournaments/page.html", **await _values(context))


@routes.get("/tournaments/{tournament}/wall")
@routes.get("/tournaments/{tournament}/wall/{television}")
async def wall(request: web.Request) -> web.Response:
    context = await RequestContext.identified(request)
    values = await _values(context)
    address = f"{context.origin}/tournaments/{values['tournament'].id}"
    code = segno.make(address).svg_inline(omitsize=True, border=2, light="#fff")
    return render(context, "tournaments/wall.html", qr_code=code, **values)


async def if_available(listing: Awaitable[Tournaments]) -> list[TournamentSummary]:
    """For a page that is of use without them."""
    with suppress(Unavailable, TimeoutError):
        return (await asyncio.wait_for(listing, _LISTS_WITHIN)).tournaments
    return []


async def annulled_among(context: RequestContext, tables: list[str]) -> set[str]:
    with suppress(Unavailable):
        return await context.ask(ANNULLED_AMONG, tables, _LISTS_WITHIN) if tables else set()
    return set()


async def _values(context: RequestContext) -> dict[str, Any]:
    view = await tournaments.tournament(context)
    named = [each for entrant in view.entrants for each in (entrant.player, entrant.partner)]
    named += [view.terms.organiser, *(getattr(act, "player", None) for act in view.acts)]
    own_side = next((n for n, side in enumerate(view.sides) if context.visitor_id in side), None)
    return {
        "tournament": view,
        "people": await context.players(filter(None, named)),
        "rounds": _rounds_of(view),
        "annulled": await annulled_among(context, [each.table for each in view.matches if each.table]),
        "shown_round": context.number("round"),
        "own_side": own_side,
        "own_entry": next((each for each in view.entrants if each.player == context.visitor_id), None),
        "own_match": next(
            (each for each in view.matches if own_side in each.sides and not each.result), None
        ),
    }


def _rounds_of(view: TournamentView) -> dict[int, list[MatchView | None]]:
    """A bracket has a None for each match that is yet to be paired."""
    matches = sorted(view.matches, key=attrgetter("round", "place"))
    rounds: dict[int, list[MatchView | None]] = {
        n: list(each) for n, each in groupby(matches, attrgetter("round"))
    }
    if view.terms.format != "knockout" or view.terms.is_by_tables or not matches:
        return rounds
    last = knockout.rounds_for(len(view.sides))
    paired = {(each.round, each.place): each for each in matches}
    places = {n: 2 ** (last - n) + (n == last > 1 and view.terms.third_place) for n in range(1, last + 1)}
    return {n: [paired.get((n, place)) for place in range(count)] for n, count in places.items()}
