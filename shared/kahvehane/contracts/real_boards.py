"""Tournaments on real boards: the organiser's entries, scores and corrections."""

from typing import Annotated

from msgspec import Meta, Struct

from kahvehane.contracts import Nothing
from kahvehane.contracts.inbox import NoticeKind
from kahvehane.contracts.named_players import NamedPlayer
from kahvehane.contracts.tournaments import Act, Hex32, Request
from kahvehane.messaging.calls import Call
from kahvehane.messaging.refusals import RefusalKind
from kahvehane.tournament.events import Side
from kahvehane.tournament.format import MAX_PLAYERS

MAX_LIST_LENGTH = 50_000
Scores = Annotated[tuple[int, ...], Meta(max_length=8)]


class NameList(Struct, frozen=True, forbid_unknown_fields=True):
    names: Annotated[str, Meta(max_length=MAX_LIST_LENGTH)]
    """One name or one pair, or a list of them as it was copied from a message or a spreadsheet."""
    contribution: Hex32


class NamesEntered(Struct, frozen=True):
    named: list[NamedPlayer]
    """All that the tournament now has."""
    skipped: list[str]
    """The lines that were taken for a title, a heading or a total."""


class NamedEntries(Struct, frozen=True):
    sides: list[Side]
    contribution: str


class Attendance(Struct, frozen=True, forbid_unknown_fields=True):
    players: Annotated[list[str], Meta(min_length=1, max_length=MAX_PLAYERS)]


class ReportedScore(Struct, frozen=True, forbid_unknown_fields=True):
    round: int
    place: int
    scores: Scores
    """In the order of the match's `sides`."""
    revision: int = 0
    """The match's, as you saw it."""


class Correction(ReportedScore, frozen=True, kw_only=True):
    reason: str


class MoveToBoard(Act, frozen=True):
    round: int
    place: int


ENTER_NAMED = Call("tournaments.enter_named", Request[NamedEntries], Nothing, callers=["gateway"])
CHECK_IN_OTHERS = Call("tournaments.check_in_others", Request[Attendance], Nothing, callers=["gateway"])
CHECK_OUT = Call("tournaments.check_out", Request[str], Nothing, callers=["gateway"])
MOVE_TO_BOARD = Call("tournaments.move_to_board", Request[MoveToBoard], Nothing, callers=["gateway"])
ENTER_SCORE = Call("tournaments.enter_score", Request[ReportedScore], Nothing, callers=["gateway"])
CLAIM_SCORE = Call("tournaments.claim_score", Request[ReportedScore], Nothing, callers=["gateway"])
CORRECT = Call("tournaments.correct", Request[Correction], Nothing, callers=["gateway"])

AT_A_BOARD = NoticeKind("at_a_board", "tournament", is_urgent=True)
SCORE_TO_CONFIRM = NoticeKind("score_to_confirm", "tournament", is_urgent=True)
RESULT_CORRECTED = NoticeKind("result_corrected", "tournament")

UNCLEAR_LIST = RefusalKind("unclear_list", 400, "a line of the list cannot be read as one entry")
ORGANISER_ADDS_LATECOMERS = RefusalKind(
    "ask_the_organiser", 409, "on real boards, the organiser adds whoever comes after the draw"
)
REFUSED_BY_THE_RULES = (
    RefusalKind("bad_score", 400, "give one score for each side"),
    RefusalKind("tied_score", 400, "a match needs a winner"),
    RefusalKind("impossible_score", 400, "no match of this length can end so"),
    RefusalKind("no_boards", 409, "this tournament was made before real boards could be used"),
    RefusalKind("not_on_a_board", 409, "this match is played online"),
    RefusalKind("not_correctable", 409, "only a reported, awarded or forfeited match can be corrected"),
    RefusalKind("match_changed", 409, "this match has been corrected or paired again since you saw it"),
    RefusalKind("later_match_begun", 409, "a match that followed from this one has begun"),
)
