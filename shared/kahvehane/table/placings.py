"""How each player came out of a table. It is the outcome's ranking, but whoever has left ranks last."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from kahvehane.table.events import Outcome
from kahvehane.table.state import Table

Verdict = Literal["won", "lost", "drawn", "unplayed"]


class Placing(Struct, frozen=True):
    rank: int
    verdict: Verdict


def placings_at(table: Table) -> list[Placing]:
    """By seat. Empty until the table has ended."""
    absent = [seat.absent for seat in table.seats]
    return placings(table.outcome, absent, table.setup.teams) if table.outcome else []


def placings(outcome: Outcome, absent: Sequence[bool], teams: Sequence[int] = ()) -> list[Placing]:
    if len(set(outcome.ranks)) < 2:
        return [Placing(1, "drawn" if outcome.ranks else "unplayed")] * len(absent)
    if teams:
        return _placings_of_teams(outcome, absent, teams)
    places = [(gone, 0 if gone else rank) for gone, rank in zip(absent, outcome.ranks, strict=True)]
    ranks = [1 + sum(other < own for other in places) for own in places]

    def verdict(seat: int) -> Verdict:
        if ranks[seat] > 1 or absent[seat]:
            return "lost"
        # When a bot wins a hand for somebody who has left, the three who share first place have not won it.
        return "won" if outcome.ranks[seat] == 1 or ranks.count(1) == 1 else "drawn"

    return [Placing(rank, verdict(seat)) for seat, rank in enumerate(ranks)]


def _placings_of_teams(outcome: Outcome, absent: Sequence[bool], teams: Sequence[int]) -> list[Placing]:
    """Partners share a placing, so a team that somebody has left ranks below every whole one."""
    deserted = {team for team, gone in zip(teams, absent, strict=True) if gone}
    places = [(team in deserted, rank) for team, rank in zip(teams, outcome.ranks, strict=True)]
    ranks = [1 + sum(other < own for other in places) for own in places]
    return [Placing(rank, "won" if rank == 1 else "lost") for rank in ranks]
