"""The list of tournaments, one tournament, and its views for a wall and for paper."""

from collections import Counter
from typing import Any

import segno
from aiohttp import web

from kahvehane.config import installed
from kahvehane.contracts.tournaments import MatchView, TournamentView
from kahvehane.log.playtime import wall_time
from kahvehane.table.game import optional_parts
from kahvehane.tournament.format import Bracket
from kahvehane.tournament.formats import DEFAULT_FORMAT, FORMATS, rules_of
from kahvehane_gateway.features.clubs.api import club_called
from kahvehane_gateway.features.rewards.api import annulled_among
from kahvehane_gateway.features.tournaments.api import list_tournaments, tournament
from kahvehane_gateway.features.tournaments.real_boards import joined_names
from kahvehane_gateway.features.tournaments.view import own_id_in, people_in
from kahvehane_gateway.features.tournaments.visibility import organised_by_me
from kahvehane_gateway.http.base_path import with_base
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
        context,
        "tournaments/list.html",
        tournaments=found.tournaments,
        club=club,
        formats=_IN_THE_FORM,
        scoring={name: optional_parts(installed.game(name)).scoring for name in installed.game_names()},
    )


@pages("/tournaments/{tournament}")
async def tournament_page(context: RequestContext) -> web.Response:
    return render(context, "tournaments/page.html", **await tournament_values(context))


@pages("/tournaments/{tournament}/wall")
@pages("/tournaments/{tournament}/wall/{television}", reach="strangers")
async def wall(context: RequestContext) -> web.Response:
    values = await tournament_values(context)
    code = qr_code_of(context, f"/tournaments/{values['tournament'].id}")
    return render(context, "tournaments/wall.html", qr_code=code, **values)


@pages("/tournaments/{tournament}/print")
async def for_paper(context: RequestContext) -> web.Response:
    values = await tournament_values(context)
    code = qr_code_of(context, f"/tournaments/{values['tournament'].id}")
    sheet = context.choice("sheet", ["draw", "standings", "scores"])
    return render(context, "tournaments/print.html", qr_code=code, sheet=sheet, **values)


@pages("/tournaments/{tournament}/match")
async def match_page(context: RequestContext) -> web.Response:
    values = await tournament_values(context)
    key = (context.number("round"), context.number("place"))
    for match in values["tournament"].matches:
        if (match.round, match.place) == key and len(match.sides) > 1:
            return render(context, "tournaments/match.html", match=match, **values)
    raise web.HTTPSeeOther(with_base(f"/tournaments/{values['tournament'].id}"))  # it has been paired again


@pages("/tournaments/{tournament}/names")
async def names_page(context: RequestContext) -> web.Response:
    club = (await organised_by_me(context)).summary.terms.club
    members = (await club_called(context, club)).members if club else []
    accounts = [each.player for each in members if each.role != "applicant"]
    return render(context, "tournaments/names.html", accounts=accounts, **await tournament_values(context))


@pages("/names")
async def own_names_page(context: RequestContext) -> web.Response:
    return render(context, "tournaments/own_names.html", names=(await joined_names(context)).names)


def qr_code_of(context: RequestContext, path: str) -> str:
    return str(segno.make(context.origin + path).svg_inline(omitsize=True, border=2, light="#fff"))


async def tournament_values(context: RequestContext) -> dict[str, Any]:
    view = await tournament(context)
    own_id = own_id_in(context, view)
    own_side = next((n for n, side in enumerate(view.sides) if own_id in side), None)
    rules = rules_of(view.terms)
    brackets = rules.brackets(view.terms, len(view.sides)) if rules.brackets and view.matches else []
    return {
        "tournament": view,
        "rules": rules,
        "brackets": brackets,
        "people": await people_in(context, view),
        "rounds": _rounds_of(view, brackets),
        "annulled": await annulled_among(context, [each.table for each in view.matches if each.table]),
        "shown_round": context.number("round"),
        "now": wall_time(),
        "still_in": {
            player for each in view.standings if not each.is_done for player in view.sides[each.side]
        },
        "own_id": own_id,
        "own_side": own_side,
        "own_place": next((each for each in view.standings if each.side == own_side), None),
        "own_entry": next((each for each in view.entrants if each.player == own_id), None),
        "own_match": next(
            (each for each in view.matches if own_side in each.sides and not each.result), None
        ),
    }


def _rounds_of(view: TournamentView, brackets: list[Bracket]) -> dict[int, list[MatchView | None]]:
    """A bracket has a None for each match that is yet to be paired."""
    fixtures = [MatchView(each.round, each.place, each.sides, None, None) for each in view.fixtures]
    paired = {(each.round, each.place): each for each in (*view.matches, *fixtures)}
    sizes = dict(Counter(number for number, _ in paired))
    for bracket in brackets:
        sizes |= bracket.sizes
    return {
        number: [paired.get((number, place)) for place in range(sizes[number])] for number in sorted(sizes)
    }
