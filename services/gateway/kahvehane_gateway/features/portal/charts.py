"""From daily figures to what a column chart shows. Pure."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import count
from typing import NamedTuple

from kahvehane.contracts.portal import UsageDay


class Column(NamedTuple):
    day: date
    value: int
    part: int = 0
    """Of the value. It is drawn in another colour."""


class Chart(NamedTuple):
    columns: list[Column]
    top: int
    """The value at its upper edge."""

    @property
    def total(self) -> int:
        return sum(each.value for each in self.columns)

    @property
    def total_of_parts(self) -> int:
        return sum(each.part for each in self.columns)

    @property
    def highest(self) -> Column:
        return max(self.columns, key=lambda each: each.value)


def players_chart(days: Sequence[UsageDay]) -> Chart:
    columns = [Column(each.day, each.players, each.new_players) for each in days]
    return Chart(columns, round_up(max(each.players for each in days)))


def match_charts(days: Sequence[UsageDay], games: Sequence[str]) -> dict[str, Chart]:
    """They share one scale, so that games can be compared."""
    top = round_up(max((matches for each in days for matches in each.matches.values()), default=0))
    return {
        game: Chart([Column(each.day, each.matches.get(game, 0)) for each in days], top) for game in games
    }


def return_charts(days: Sequence[UsageDay], length: int) -> dict[int, Chart]:
    """Each has the last `length` days whose new players have had the whole of their day to return."""
    returns = {
        1: [each.returned_after_1 for each in days],
        7: [each.returned_after_7 for each in days],
        30: [each.returned_after_30 for each in days],
    }
    top = round_up(max(each.new_players for each in days))
    charts = {}
    for after, returned in returns.items():
        columns = [Column(each.day, each.new_players, n or 0) for each, n in zip(days, returned, strict=True)]
        charts[after] = Chart(columns[: -after - 1][-length:], top)
    return charts


def round_up(value: int) -> int:
    """To a round number that has a whole half, for the line in the middle."""
    tops: Iterator[int] = (step * 10**power for power in count() for step in (2, 4, 6, 8, 10, 12, 16))
    return next(top for top in tops if top >= value)
