"""Calls that the tournaments service answers."""

from typing import Generic, TypeVar

from msgspec import Struct

from kahvehane.api import Nothing
from kahvehane.api.tournaments import (
    Act,
    Award,
    Entry,
    NewTournament,
    Removal,
    Tournaments,
    TournamentSummary,
    TournamentView,
)
from kahvehane.calls import Call
from kahvehane.messages import PlayerRequest

T = TypeVar("T")


class Request(Struct, Generic[T], frozen=True):
    """The gateway vouches for the player, and for their right to ask this."""

    tournament: str
    player: str
    body: T


class ListQuery(Struct, frozen=True):
    player: str | None
    club: str | None = None


class SummaryQuery(Struct, frozen=True):
    tournament: str
    player: str | None


class Withdrawal(Struct, frozen=True):
    player: str
    club: str | None = None
    """Only from this club's."""


CREATE = Call("tournaments.create", PlayerRequest[NewTournament], TournamentView, callers=["gateway"])
VIEW = Call("tournaments.view", str, TournamentView, callers=["gateway"])
SUMMARY = Call("tournaments.summary", SummaryQuery, TournamentSummary, callers=["gateway"])
ENTER = Call("tournaments.enter", Request[Entry], Nothing, callers=["gateway"])
CHECK_IN = Call("tournaments.check_in", Request[Nothing], Nothing, callers=["gateway"])
WITHDRAW = Call("tournaments.withdraw", Request[Nothing], Nothing, callers=["gateway"])
START = Call("tournaments.start", Request[Act], Nothing, callers=["gateway"])
REMOVE = Call("tournaments.remove", Request[Removal], Nothing, callers=["gateway"])
AWARD = Call("tournaments.award", Request[Award], Nothing, callers=["gateway"])
CANCEL = Call("tournaments.cancel", Request[Act], Nothing, callers=["gateway"])
WITHDRAW_EVERYWHERE = Call("tournaments.withdraw_everywhere", Withdrawal, Nothing, callers=["lobby"])
CALL_OFF = Call("tournaments.call_off", str, Nothing, callers=["lobby"])
"""For a moderator, or because its club has closed."""

LIST = Call("tournaments.list", ListQuery, Tournaments, callers=["gateway"])
TROPHIES = Call("tournaments.trophies", str, Tournaments, callers=["gateway"])
ENTERED_BY = Call("tournaments.entered_by", str, Tournaments, callers=["gateway"])
