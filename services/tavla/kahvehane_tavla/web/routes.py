"""The coach's part of the HTTP API. A handler's name is its OpenAPI operation id."""

from msgspec import Raw

from kahvehane.contracts import Nothing, PlayerRequest
from kahvehane.contracts.reviews import REVIEW, ReviewProgress
from kahvehane.plugins.web import Rate, Request, Route
from kahvehane_tavla.api import calls
from kahvehane_tavla.api.analysis import Analysis, AnalysisRequest, Attempt
from kahvehane_tavla.api.imports import (
    MAX_FILE_BYTES,
    MAX_IMPORTS,
    Import,
    ImportedMatch,
    Imports,
    NewImport,
    Sharing,
)
from kahvehane_tavla.api.practice import ErrorHistory, ImportedSeat, Practice
from kahvehane_tavla.rules.advice import Review
from kahvehane_tavla.web.fair_play import require_no_rated_match

_ENGINE_TIMEOUT = 12  # it thinks at a low priority, so a busy machine slows it first
_QUESTIONS = Rate(burst=30, per_second=1)
_UPLOADS = Rate(burst=30, per_second=0.1)
_CHANGES = Rate(burst=MAX_IMPORTS, per_second=1)


async def analyse_position(request: Request, body: AnalysisRequest) -> Analysis:
    """The best plays of a position, or its cube decision, and what an attempt at either costs."""
    await require_no_rated_match(request)
    return await request.ask(calls.ANALYSE, body, _ENGINE_TIMEOUT)


async def import_match(request: Request, body: NewImport) -> Import:
    """Keep a match from a .mat file. The same match gives the same import."""
    return await request.ask(calls.ADD_IMPORT, PlayerRequest(request.me.id, body), _ENGINE_TIMEOUT)


async def my_imports(request: Request) -> Imports:
    """Your imported matches, the newest first."""
    return await request.ask(calls.IMPORTS, request.me.id)


async def imported_match(request: Request) -> Raw:
    """One of your imports, or one that is shared."""
    return await request.ask(calls.IMPORTED_MATCH, import_in(request))


async def share_import(request: Request, body: Sharing) -> Import:
    """Let anyone who has its address see your import, or make it private again."""
    change = (request.path_part("id"), body.shared)
    return await request.ask(calls.SHARE_IMPORT, PlayerRequest(request.me.id, change))


async def delete_import(request: Request) -> Nothing:
    """Delete one of your imports."""
    return await request.ask(calls.DELETE_IMPORT, PlayerRequest(request.me.id, request.path_part("id")))


async def ask_for_import_review(request: Request) -> ReviewProgress:
    """Ask for the review of an import. Repeat it to follow its progress."""
    await require_no_rated_match(request)  # the match in play could be written down and imported
    return await request.ask(calls.REVIEW_IMPORT, import_in(request), _ENGINE_TIMEOUT)


async def import_review(request: Request) -> Raw:
    """The review of an import, once it is ready."""
    await require_no_rated_match(request)
    visible = await request.ask(calls.IMPORT, import_in(request))
    return Raw(await request.ask_for_all(REVIEW, calls.subject_of(visible.id)))


async def todays_practice(request: Request) -> Practice:
    """The positions that are left for you to practise today."""
    return await request.ask(calls.PRACTICE, request.me.id)


async def practise_import(request: Request, body: ImportedSeat) -> Practice:
    """Add one side's errors in an imported match to your practice."""
    return await request.ask(calls.PRACTISE_IMPORT, PlayerRequest(request.me.id, body))


async def answer_problem(request: Request, body: Attempt) -> Analysis:
    """Answer a position, and get its analysis. The day's first answer decides when it comes back."""
    answer = PlayerRequest(request.me.id, (request.path_part("id"), body))
    await require_no_rated_match(request)
    return await request.ask(calls.ANSWER, answer, _ENGINE_TIMEOUT)


async def error_history(request: Request) -> ErrorHistory:
    """What a player lost by errors in their last 50 reviewed matches."""
    return await request.ask(calls.ERROR_HISTORY, request.path_part("player"))


def import_in(request: Request) -> calls.ImportQuery:
    return calls.ImportQuery(request.path_part("id"), request.visitor_id)


ROUTES = [
    Route("POST", "/tavla/analysis", analyse_position, anyone=True, idempotent=True, rate=_QUESTIONS),
    # JSON writes a line end, a tab or a quotation mark as two bytes.
    Route("POST", "/tavla/imports", import_match, 201, max_bytes=2 * MAX_FILE_BYTES, rate=_UPLOADS),
    Route("GET", "/tavla/imports", my_imports),
    Route("GET", "/tavla/imports/{id}", imported_match, anyone=True, holds=ImportedMatch),
    Route("PUT", "/tavla/imports/{id}", share_import, rate=_CHANGES),
    Route("DELETE", "/tavla/imports/{id}", delete_import, rate=_CHANGES),
    Route("POST", "/tavla/imports/{id}/review", ask_for_import_review, anyone=True, idempotent=True),
    Route("GET", "/tavla/imports/{id}/review", import_review, anyone=True, holds=Review),
    Route("GET", "/tavla/practice", todays_practice),
    Route("POST", "/tavla/practice", practise_import, idempotent=True, rate=_UPLOADS),
    Route("POST", "/tavla/practice/{id}", answer_problem, rate=_QUESTIONS),
    Route("GET", "/tavla/error-rates/{player}", error_history, anyone=True),
]
