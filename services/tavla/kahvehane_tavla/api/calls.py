"""Calls that the coach answers. None of this is public."""

from msgspec import Raw, Struct

from kahvehane.api import Nothing
from kahvehane.api.reviews import ReviewProgress
from kahvehane.calls import Call
from kahvehane.messages import PlayerRequest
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
