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


CREATE = Call("tournaments.create", PlayerRequest[NewTournament], TournamentView)
VIEW = Call("tournaments.view", str, TournamentView)
SUMMARY = Call("tournaments.summary", SummaryQuery, TournamentSummary)
ENTER = Call("tournaments.enter", Request[Entry], Nothing)
CHECK_IN = Call("tournaments.check_in", Request[Nothing], Nothing)
WITHDRAW = Call("tournaments.withdraw", Request[Nothing], Nothing)
START = Call("tournaments.start", Request[Act], Nothing)
REMOVE = Call("tournaments.remove", Request[Removal], Nothing)
AWARD = Call("tournaments.award", Request[Award], Nothing)
CANCEL = Call("tournaments.cancel", Request[Act], Nothing)
WITHDRAW_EVERYWHERE = Call("tournaments.withdraw_everywhere", Withdrawal, Nothing)
CALL_OFF = Call("tournaments.call_off", str, Nothing)
"""For a moderator, or because its club has closed."""

LIST = Call("tournaments.list", ListQuery, Tournaments)
TROPHIES = Call("tournaments.trophies", str, Tournaments)
ENTERED_BY = Call("tournaments.entered_by", str, Tournaments)
