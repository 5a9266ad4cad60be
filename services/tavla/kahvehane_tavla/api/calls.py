"""Calls that the coach answers, and its refusals."""

from msgspec import Raw, Struct

from kahvehane.contracts import Nothing, PlayerRequest
from kahvehane.contracts.reviews import ReviewProgress
from kahvehane.messaging.calls import Call
from kahvehane.messaging.refusals import RefusalKind
from kahvehane_tavla.api.analysis import Analysis, AnalysisRequest, Attempt
from kahvehane_tavla.api.imports import Import, Imports, NewImport
from kahvehane_tavla.api.practice import ErrorHistory, ImportedSeat, Practice, SiteErrors


class ImportQuery(Struct, frozen=True):
    id: str
    asker: str | None


def subject_of(imported: str) -> str:
    """The name of an import in the queue of reviews."""
    return f"tavla:{imported}"


ANALYSE = Call("bots.tavla_analyse", AnalysisRequest, Analysis, cancellable=True)

ADD_IMPORT = Call("bots.tavla_add_import", PlayerRequest[NewImport], Import, cancellable=True)
IMPORTS = Call("bots.tavla_imports", str, Imports)
IMPORT = Call("bots.tavla_import", ImportQuery, Import)
IMPORTED_MATCH = Call("bots.tavla_imported_match", ImportQuery, Raw)
SHARE_IMPORT = Call("bots.tavla_share_import", PlayerRequest[tuple[str, bool]], Import)
DELETE_IMPORT = Call("bots.tavla_delete_import", PlayerRequest[str], Nothing)
REVIEW_IMPORT = Call("bots.tavla_review_import", ImportQuery, ReviewProgress, cancellable=True)

PRACTICE = Call("bots.tavla_practice", str, Practice)
PRACTISE_IMPORT = Call("bots.tavla_practise_import", PlayerRequest[ImportedSeat], Practice)
ANSWER = Call("bots.tavla_answer", PlayerRequest[tuple[str, Attempt]], Analysis, cancellable=True)
ERROR_HISTORY = Call("bots.tavla_error_history", str, ErrorHistory)
SITE_ERRORS = Call("bots.tavla_site_errors", Nothing, SiteErrors)

BAD_MATCH_FILE = RefusalKind("bad_match_file", 400, "this file cannot be read as a match")
ANALYSIS_CLOSED = RefusalKind(
    "analysis_closed", 403, "analysis is closed while you have a rated match in live play"
)
CANNOT_DOUBLE = RefusalKind("cannot_double", 409, "there is no cube decision in this position")
TOO_MANY_IMPORTS = RefusalKind("too_many_imports", 429, "this player has too many imports; delete one first")
REFUSALS = (BAD_MATCH_FILE, ANALYSIS_CLOSED, CANNOT_DOUBLE, TOO_MANY_IMPORTS)
