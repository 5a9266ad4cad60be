"""The list of tournaments, one tournament, and its view for a wall."""

from collections import Counter
from typing import Any

import segno
from aiohttp import web

from kahvehane.contracts.tournaments import MatchView, TournamentView
from kahvehane.tournament.format import Bracket
from kahvehane.tournament.formats import DEFAULT_FORMAT, FORMATS, rules_of
from kahvehane_gateway.features.clubs.api import club_called
from kahvehane_gateway.features.rewards.api import annulled_among
from kahvehane_gateway.features.tournaments.api import list_tournaments, tournament
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.pages import Pages
from kahvehane_gateway.http.rendering import render

_IN_THE_FORM = {DEFAULT_FORMAT: FORMATS[DEFAULT_FORMAT]} | FORMATS

pages = Pages()


@pages("/tournaments")
async def tournaments_page(context: RequestContext) -> web.Response:
    found = await list_tournaments(context)
    club = await club_called(context, context.text("club")) if context.text("club") else None
    return render(
        context, "tournaments/list.html", tournaments=found.tournaments, club=club, formats=_IN_THE_FORM
    )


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
    rules = rules_of(view.terms)
    brackets = rules.brackets(view.terms, len(view.sides)) if rules.brackets and view.matches else []
    return {
        "tournament": view,
        "rules": rules,
        "brackets": brackets,
        "people": await context.players(filter(None, named)),
        "rounds": _rounds_of(view, brackets),
        "annulled": await annulled_among(context, [each.table for each in view.matches if each.table]),
        "shown_round": context.number("round"),
        "own_side": own_side,
        "own_place": next((each for each in view.standings if each.side == own_side), None),
        "own_entry": next((each for each in view.entrants if each.player == context.visitor_id), None),
        "own_match": next(
            (each for each in view.matches if own_side in each.sides and not each.result), None
        ),
    }


def _rounds_of(view: TournamentView, brackets: list[Bracket]) -> dict[int, list[MatchView | None]]:
    """A bracket has a None for each match that is yet to be paired."""
    paired = {(each.round, each.place): each for each in view.matches}
    sizes = dict(Counter(each.round for each in view.matches))
    for bracket in brackets:
        sizes |= bracket.sizes
    return {
        number: [paired.get((number, place)) for place in range(sizes[number])] for number in sorted(sizes)
    }
