"""From what happened at a match's table to its result."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from kahvehane.table.events import Outcome
from kahvehane.table.placings import placings
from kahvehane.tournament.events import Decided
from kahvehane.tournament.state import Match, Tournament


class TableEnding(NamedTuple):
    """The sequences go by seat."""

    outcome: Outcome
    came: Sequence[bool]
    absent: Sequence[bool]
    teams: Sequence[int]
    record: str


def result_of(tournament: Tournament, match: Match, ending: TableEnding) -> Decided:
    """A side forfeits if none of it came. Among the others, whoever has left ranks last."""
    outcome = ending.outcome
    count = len(match.sides)
    people = count * tournament.terms.side_size
    if outcome.reason == "cancelled":  # because somebody withdrew
        is_present = [not tournament.is_out(side) for side in match.sides]
    else:
        is_present = [any(ending.came[n:people:count]) for n in range(count)]
    if not outcome.ranks:
        ranks = tuple(1 if present else None for present in is_present)
        return Decided(match.round, match.place, "forfeit", ranks, record=ending.record)
    placed = placings(outcome, ending.absent, ending.teams)
    places = [placed[n].rank if is_present[n] else None for n in range(count)]
    ranks = tuple(own and 1 + sum(other < own for other in places if other) for own in places)
    result = Decided(match.round, match.place, "played", ranks, outcome.scores[:count], ending.record)
    if tournament.terms.rules and outcome.reason in ("resigned", "timeout"):
        return replace(result, cut_short=outcome.reason)
    return result
