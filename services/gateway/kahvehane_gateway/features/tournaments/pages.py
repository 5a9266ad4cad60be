"""The list of tournaments, one tournament, and its view for a wall."""

from itertools import groupby
from operator import attrgetter
from typing import Any

import segno
from aiohttp import web

from kahvehane.contracts.tournaments import MatchView, TournamentView
from kahvehane.tournament.formats import FORMATS, rules_of
from kahvehane_gateway.features.clubs.api import club_called
from kahvehane_gateway.features.rewards.api import annulled_among
from kahvehane_gateway.features.tournaments.api import list_tournaments, tournament
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.pages import Pages
from kahvehane_gateway.http.rendering import render

pages = Pages()


@pages("/tournaments")
async def tournaments_page(context: RequestContext) -> web.Response:
    found = await list_tournaments(context)
    club = await club_called(context, context.text("club")) if context.text("club") else None
    return render(context, "tournaments/list.html", tournaments=found.tournaments, club=club, formats=FORMATS)


@pages("/tournaments/{tournament}")
async def tournament_page(context: RequestContext) -> web.Response:
    return render(context, "tournaments/page.html", **await tournament_values(context))


@pages("/tournaments/{tournament}/wall")
@pages("/tournaments/{tournament}/wall/{television}", reach="strangers")
async def wall(context: RequestContext) -> web.Response:
    values = await tournament_values(context)
    address = f"{context.origin}/tournaments/{values['tournament'].id}"
    code = segno.make(address).svg_inline(omitsize=True, border=2, light="#fff")
    return render(context, "tournaments/wall.html", qr_code=code, **values)


async def tournament_values(context: RequestContext) -> dict[str, Any]:
    view = await tournament(context)
    named = [each for entrant in view.entrants for each in (entrant.player, entrant.partner)]
    named += [view.terms.organiser, *(getattr(act, "player", None) for act in view.acts)]
    own_side = next((n for n, side in enumerate(view.sides) if context.visitor_id in side), None)
    return {
        "tournament": view,
        "rules": rules_of(view.terms),
        "people": await context.players(filter(None, named)),
        "rounds": _rounds_of(view),
        "annulled": await annulled_among(context, [each.table for each in view.matches if each.table]),
        "shown_round": context.number("round"),
        "own_side": own_side,
        "own_place": next((each for each in view.standings if each.side == own_side), None),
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
    bracket = rules_of(view.terms).bracket
    if not (bracket and matches):
        return rounds
    paired = {(each.round, each.place): each for each in matches}
    counts = enumerate(bracket(view.terms, len(view.sides)), start=1)
    return {n: [paired.get((n, place)) for place in range(count)] for n, count in counts}
