"""A tournament as its events leave it."""

import hashlib
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from kahvehane.table.ids import RANDOM_BYTES, TableId
from kahvehane.tournament.events import (
    Cancelled,
    CheckedIn,
    CheckInOpened,
    Created,
    Decided,
    Drawn,
    Entered,
    Finished,
    OrganisersAct,
    Paired,
    Removed,
    Revealed,
    Side,
    Standing,
    Started,
    Terms,
    TournamentEvent,
    Withdrew,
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


def created(event: Created) -> Tournament:
    return Tournament(event.tournament, event.terms, event.commitment, event.key)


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


def evolve(tournament: Tournament, event: TournamentEvent) -> Tournament:
    entrants = tournament.entrants
    if isinstance(event, OrganisersAct) and event.reason is not None:
        tournament = replace(tournament, acts=(*tournament.acts, event))
    match event:
        case Created():
            return created(event)
        case Entered(player, contribution, partner):
            entrant = Entrant(player, contribution, partner, checked_in=tournament.phase == "checking_in")
            entries = tournament.entries | {player: tournament.entries.get(player, 0) + 1}
            return replace(tournament, entrants=entrants | {player: entrant}, entries=entries)
        case CheckInOpened(deadline):
            return replace(tournament, phase="checking_in", deadline=deadline)
        case CheckedIn(player):
            return replace(
                tournament, entrants=entrants | {player: replace(entrants[player], checked_in=True)}
            )
        case Withdrew(player) | Removed(player):
            if tournament.has_begun:
                return replace(tournament, withdrawn=tournament.withdrawn | {player})
            return replace(tournament, entrants={each: entrants[each] for each in entrants if each != player})
        case Started():
            playing = {player for side in ready_sides(tournament) for player in side}
            return replace(
                tournament,
                phase="playing",
                entrants={each: entrants[each] for each in entrants if each in playing},
                left_out=tuple(each for each in entrants.values() if each.player not in playing),
            )
        case Drawn(sides):
            return replace(tournament, sides=sides)
        case Paired(number, place, sides):
            return replace(
                tournament, matches=tournament.matches | {(number, place): Match(number, place, sides)}
            )
        case Decided(number, place):
            decided = replace(tournament.matches[number, place], result=event)
            return replace(tournament, matches=tournament.matches | {(number, place): decided})
        case Finished(ranking):
            return replace(tournament, phase="finished", ranking=ranking)
        case Cancelled():
            return replace(tournament, phase="cancelled")
        case Revealed(seed):
            return replace(tournament, seed=seed)
