"""A tournament as its events leave it."""

import hashlib
from typing import Literal

from msgspec import Struct

from kahvehane.table.ids import RANDOM_BYTES, TableId
from kahvehane.tournament.events import (
    DeadlineSet,
    Decided,
    OrganisersAct,
    Removed,
    ScoreClaimed,
    Side,
    Standing,
    Terms,
    Waited,
)

Phase = Literal["entering", "checking_in", "playing", "finished", "cancelled"]


class Entrant(Struct, frozen=True):
    player: str
    contribution: str
    partner: str | None
    checked_in: bool = False


class Match(Struct, frozen=True, gc=False):
    round: int
    place: int
    sides: tuple[int, ...]
    result: Decided | None = None
    board: int | None = None
    """Its number, if it is played on a real one."""
    is_waiting: bool = False
    """It is a league's, and its players have not met yet."""
    revision: int = 0
    """How often it has been corrected or paired again. A score names it, so that a stale one is refused."""
    claims: tuple[ScoreClaimed, ...] = ()
    waits: tuple[Waited, ...] = ()

    @property
    def key(self) -> tuple[int, int]:
        return self.round, self.place

    @property
    def needs_table(self) -> bool:
        return not (self.result or self.board or self.is_waiting)

    @property
    def has_begun(self) -> bool:
        """At a real board, only a score shows it."""
        if self.result:
            return bool(self.result.record) or self.result.how not in ("bye", "forfeit")
        return self.needs_table or bool(self.claims)

    @property
    def in_order(self) -> list[int]:
        """The sides that did not forfeit, the best first. The draw settles a tie."""
        ranks = self.result.ranks if self.result else ()
        return [
            side
            for _, side in sorted((rank, side) for rank, side in zip(ranks, self.sides, strict=False) if rank)
        ]

    @property
    def winner(self) -> int | None:
        """The side that alone came first."""
        ranks = self.result.ranks if self.result else ()
        return self.sides[ranks.index(1)] if ranks.count(1) == 1 else None


class Tournament(Struct, frozen=True):
    id: str
    terms: Terms
    commitment: str
    key: str
    phase: Phase = "entering"
    entrants: dict[str, Entrant] = {}
    """In the order of entry. From the start on, only those who play."""
    left_out: tuple[Entrant, ...] = ()
    """Those who were not ready at the start."""
    deadline: int | None = None
    sides: tuple[Side, ...] = ()
    withdrawn: frozenset[str] = frozenset()
    matches: dict[tuple[int, int], Match] = {}
    acts: tuple[OrganisersAct, ...] = ()
    """The organiser's."""
    ranking: tuple[Standing, ...] = ()
    seed: str | None = None
    entries: dict[str, int] = {}
    """How often each player has entered."""
    check_outs: int = 0
    seeds: tuple[str, ...] = ()
    drawn: int = 0
    """How many of the sides were in the draw. The others came late."""
    unpaired: dict[tuple[int, int], Match] = {}
    """As they last were. A match that is paired again goes on from their revision, and at their board."""
    round_deadlines: dict[int, DeadlineSet] = {}

    @property
    def is_over(self) -> bool:
        return self.phase in ("finished", "cancelled")

    @property
    def has_begun(self) -> bool:
        return self.phase not in ("entering", "checking_in")

    @property
    def last_round(self) -> int:
        return max((number for number, _ in self.matches), default=0)

    @property
    def unfinished(self) -> list[Match]:
        return [match for match in self.matches.values() if not match.result]

    def is_out(self, side: int) -> bool:
        """Whether it has withdrawn. A pair has if either partner has."""
        return not self.withdrawn.isdisjoint(self.sides[side])

    def was_removed(self, player: str) -> bool:
        return any(isinstance(act, Removed) and act.player == player for act in self.acts)

    def in_round(self, number: int) -> list[Match]:
        return [match for match in self.matches.values() if match.round == number]

    def seating(self, match: Match) -> tuple[str, ...]:
        """The people at its table, by seat. Partners sit opposite."""
        return tuple(self.sides[side][n] for n in range(self.terms.side_size) for side in match.sides)

    def table_of(self, match: Match) -> str:
        """Derived, so that opening it again opens nothing. The players count too, in case of a restore."""
        digest = hashlib.sha256(
            f"{self.id}|{match.round}|{match.place}|{','.join(self.seating(match))}".encode()
        ).digest()
        shard = digest[-1] % self.terms.shards
        return str(TableId.new(shard, self.terms.game, self.terms.kind, digest[:RANDOM_BYTES]))


def ready_sides(tournament: Tournament) -> list[Side]:
    """Those that would play if it started now, in the order of entry."""
    present = {
        player: entrant
        for player, entrant in tournament.entrants.items()
        if entrant.checked_in or tournament.deadline is None
    }
    sides: list[Side] = []
    for player, entrant in present.items():
        partner = present.get(entrant.partner or "")
        if tournament.terms.side_size == 1:
            sides.append((player,))
        elif partner and partner.partner == player and (partner.player, player) not in sides:
            sides.append((player, partner.player))
    return sides
