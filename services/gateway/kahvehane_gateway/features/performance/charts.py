"""From periods to the outlines that the charts draw, one unit wide for a period and 100 high. Pure."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from math import ceil, log10
from typing import NamedTuple

from kahvehane.contracts.performance import Period
from kahvehane_gateway.features.portal.charts import round_up

_LEAST_LAG_SCALE = 20  # or the few commits that are always on their way would look like trouble


class Chart(NamedTuple):
    scale: list[int]
    """The values at its lines, from the top."""
    outlines: list[str]
    """SVG paths, from the back."""
    gaps: list[range]
    """The places of the periods in which nothing was measured."""


def players_chart(periods: Sequence[Period]) -> Chart:
    return _linear([each.players for each in periods], least=2)


def lag_chart(periods: Sequence[Period]) -> Chart:
    return _linear([each.lag for each in periods], _LEAST_LAG_SCALE)


def move_chart(periods: Sequence[Period]) -> Chart:
    """Each line is ten times the one below, so that 5 ms and 5 s can both be seen."""
    powers = ceil(log10(max([1000, *(each.slowest_ms or 0 for each in periods)])))

    def height(milliseconds: float) -> float:
        return max(0.01, log10(max(milliseconds, 1)) / powers)

    slowest = _outline([each.slowest_ms for each in periods], height)
    mean = _outline([each.mean_ms for each in periods], height)
    scale = [10**power for power in range(powers, -1, -1)]
    return Chart(scale, [slowest, mean], runs_of(each.moves is None for each in periods))


def runs_of(flags: Iterable[object]) -> list[range]:
    """The places of those that are true."""
    runs = []
    place = 0
    for is_true, run in groupby(flags, key=bool):
        length = len(list(run))
        if is_true:
            runs.append(range(place, place + length))
        place += length
    return runs


def _linear(values: Sequence[int | None], least: int) -> Chart:
    top = round_up(max([least, *(each or 0 for each in values)]))
    outline = _outline(values, lambda value: value / top)
    return Chart([top, top // 2, 0], [outline], runs_of(each is None for each in values))


def _outline(values: Sequence[float | None], height: Callable[[float], float]) -> str:
    shapes = []
    for run in runs_of(each is not None for each in values):
        steps = "".join(f"V{100 - 100 * height(values[place] or 0):.1f}h1" for place in run)
        shapes.append(f"M{run.start} 100{steps}V100Z")
    return "".join(shapes)
