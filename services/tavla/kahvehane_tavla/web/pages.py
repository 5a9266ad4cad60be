"""Reviews, the coach's pages, and the error rate on a profile."""

from typing import Any, get_args

from kahvehane.contracts import Nothing
from kahvehane.contracts.accounts import Player
from kahvehane.contracts.rewards import PastMatch
from kahvehane.plugins.web import Page, Request, TableRequest
from kahvehane_tavla.api import calls
from kahvehane_tavla.api.imports import MAX_FILE_BYTES, MAX_IMPORTS
from kahvehane_tavla.api.practice import MatchErrors, Phase, performance_rating
from kahvehane_tavla.web.routes import import_in

RECENT_MATCHES = 10


async def review_page(request: TableRequest) -> Page:
    view = await request.view()
    people = await request.players(seat.player for seat in view.table.seats)
    return Page("tavla/table_review.html", {"table": view.table, "seat": view.seat, "people": people})


async def study_page(request: Request) -> Page:
    me = request.visitor_id
    values = {
        "imports": (await request.ask(calls.IMPORTS, me)).imports if me else [],
        "practice": await request.ask(calls.PRACTICE, me) if me else None,
        "max_imports": MAX_IMPORTS,
        "max_file_bytes": MAX_FILE_BYTES,
    }
    return Page("tavla/study.html", values)


async def analysis_page(_request: Request) -> Page:
    return Page("tavla/analysis.html", {})


async def practice_page(_request: Request) -> Page:
    return Page("tavla/practice.html", {})


async def imported_replay_page(request: Request) -> Page:
    return Page("tavla/imported_replay.html", {"match": await request.ask(calls.IMPORT, import_in(request))})


async def imported_review_page(request: Request) -> Page:
    return Page("tavla/imported_review.html", {"match": await request.ask(calls.IMPORT, import_in(request))})


async def error_rate_part(request: Request, player: Player) -> Page:
    matches = (await request.ask(calls.ERROR_HISTORY, player.id)).matches
    values: dict[str, Any] = {
        "days": [match.day for match in matches],
        "by_match": [_ratings([match])["all"] for match in matches],
        "recent_count": min(RECENT_MATCHES, len(matches)),
        "recent": _ratings(matches[-RECENT_MATCHES:]),
        "earlier": _ratings(matches[:-RECENT_MATCHES]),
    }
    return Page("tavla/error_rate.html", values)


async def error_rate_evidence(request: Request, player: Player, matches: list[PastMatch]) -> Page:
    reviewed = (await request.ask(calls.ERROR_HISTORY, player.id)).matches
    site = await request.ask(calls.SITE_ERRORS, Nothing())
    played = [each for each in matches if each.game in ("tavla", "backgammon") and each.reason == "played"]
    values = {
        "error_rate": _ratings(reviewed)["all"],
        "reviewed_matches": len(reviewed),
        "site_error_rate": site.people,
        "computer_error_rates": site.computer,
        "latest_tables": [each.table for each in played[:RECENT_MATCHES]],
    }
    return Page("tavla/evidence.html", values)


def _ratings(matches: list[MatchErrors]) -> dict[str, float | None]:
    """By phase, and under "all"."""
    errors = [each for match in matches for each in match.phases.items()]
    by_phase = {
        phase: performance_rating([each for name, each in errors if name == phase])
        for phase in get_args(Phase)
    }
    return by_phase | {"all": performance_rating([each for _, each in errors])}


PAGES = {
    "/tavla/study": study_page,
    "/tavla/analysis": analysis_page,
    "/tavla/practice": practice_page,
    "/tavla/imports/{id}": imported_replay_page,
    "/tavla/imports/{id}/review": imported_review_page,
}
