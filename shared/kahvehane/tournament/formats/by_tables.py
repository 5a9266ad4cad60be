"""Knockout by tables, for games of more than two sides. The better two of each table go on."""

from math import ceil

from kahvehane.tournament.events import Paired
from kahvehane.tournament.format import Format
from kahvehane.tournament.formats.brackets import winner_of
from kahvehane.tournament.state import Match, Tournament

GO_ON = 2


def pairings(tournament: Tournament) -> list[Paired]:
    last = tournament.in_round(tournament.last_round)
    if tournament.unfinished or len(last) == 1:
        return []
    through = (
        [side for match in last for side in match.in_order[:GO_ON]] if last else range(len(tournament.sides))
    )
    playing = sorted(side for side in through if not tournament.is_out(side))
    tables = ceil(len(playing) / tournament.terms.seats)
    return [
        Paired(tournament.last_round + 1, place, tuple(playing[place::tables])) for place in range(tables)
    ]


def merits(tournament: Tournament) -> list[tuple[int, ...]]:
    """The last round that a side played in, and its place at that table."""
    found: list[tuple[int, ...]] = [(0, 0)] * len(tournament.sides)
    for match in tournament.matches.values():
        order = match.in_order
        for side in match.sides:
            found[side] = (match.round, tournament.terms.seats - order.index(side) if side in order else 0)
    return found


def goes_on(tournament: Tournament, match: Match, side: int) -> bool:
    is_final = (match.round, 1) not in tournament.matches
    return not is_final and side in match.in_order[:GO_ON]


def champion(tournament: Tournament) -> int | None:
    return winner_of(tournament, tournament.last_round)


BY_TABLES = Format(
    "knockout",
    pairings,
    merits,
    options=("finals", "seeding"),
    going_on=GO_ON,
    goes_on=goes_on,
    champion=champion,
)
