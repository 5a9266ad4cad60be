"""Tournaments."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from kahvehane.api import RequestId
from kahvehane.tournament.events import Decided, Format, OrganisersAct, Side, Standing, Terms
from kahvehane.tournament.state import Entrant, Phase

MAX_TOURNAMENT_NAME_LENGTH = 60
MAX_ROUNDS = 30
Hex32 = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}$", max_length=64)]


class Plan(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """What an organiser, or the operator's schedule, chooses."""

    name: str
    game: str
    options: dict[str, Any] = {}
    format: Format = "knockout"
    max_players: int = 0
    """0 is as many as the format allows."""
    listed: bool = True
    friendly: bool = False
    third_place: bool = False
    rounds: Annotated[int, Meta(ge=1, le=MAX_ROUNDS)] | None = None


class NewTournament(Plan, frozen=True, kw_only=True):
    id: RequestId
    starts_at: Annotated[int, Meta(ge=0, le=10**15)]
    """Milliseconds since 1970."""
    club: str | None = None


class Entry(Struct, frozen=True, forbid_unknown_fields=True):
    contribution: Hex32
    partner: str | None = None
    """A registered name, or the id of a player who has entered."""


class Act(Struct, frozen=True, forbid_unknown_fields=True):
    reason: str


class Removal(Act, frozen=True):
    player: str


class Award(Act, frozen=True):
    round: int
    place: int
    winners: Annotated[list[str], Meta(max_length=4)]


class MatchView(Struct, frozen=True, gc=False):
    round: int
    place: int
    sides: tuple[int, ...]
    table: str | None
    result: Decided | None


class TournamentView(Struct, frozen=True):
    id: str
    version: int
    terms: Terms
    phase: Phase
    commitment: str
    entrants: list[Entrant]
    withdrawn: list[str]
    sides: tuple[Side, ...]
    matches: list[MatchView]
    standings: tuple[Standing, ...]
    acts: tuple[OrganisersAct, ...]
    seed: str | None
    hidden: bool = False
    """By a moderator."""
    may_organise: bool = False
    """Whether you are its organiser, or an admin of its club."""
    television: str | None = None
    """For those who may organise it: the key that opens its wall to anyone."""


class TournamentSummary(Struct, frozen=True):
    id: str | None
    """None on a profile, if it is not listed."""
    terms: Terms
    """Its name is empty if you may not see the tournament, or if its organiser has been erased."""
    phase: Phase
    players: int
    entered: bool = False
    """Whether the player in question has."""
    checked_in: bool = False
    trophy: int | None = None


class Tournaments(Struct, frozen=True):
    tournaments: list[TournamentSummary]
