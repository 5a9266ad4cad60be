"""All that the tavla computer asks of an engine: how likely is each ending from here?"""

from contextlib import suppress
from functools import cache
from typing import Literal, NamedTuple, Protocol

from kahvehane_tavla.rules.board import START, Board, borne_off

Depth = Literal[1, 2, 3]
"""1 judges the position as it stands. Each more looks one roll further, at some twenty times the cost."""


class Chances(NamedTuple):
    """Of the side that has just played. A win includes a mars, and a mars a katmerli mars."""

    win: float
    mars: float
    marsed: float


class Evaluator(Protocol):
    def __call__(self, board: Board, depth: Depth, /) -> Chances:
        """`board.mover` has played, and the opponent is to roll."""


class NoEngine(Exception):
    """The message says why."""


class Sage:
    """bgsage's neural nets. It is never asked for plays: its list breaks a rule for the last checker."""

    def __init__(self) -> None:
        try:
            from bgsage import BgBotAnalyzer
        except (ImportError, OSError) as fault:
            raise NoEngine(f"the engine bgsage cannot be loaded: {fault}") from None
        self._analyzer = cache(
            lambda depth: BgBotAnalyzer(eval_level=f"{depth}ply", cubeful=False, parallel_threads=1)
        )

    def __call__(self, board: Board, depth: Depth) -> Chances:
        mover, opponent = board
        if not any(mover):
            return Chances(1, 0 if borne_off(opponent) else 1, 0)
        # The opponent's bar, the mover's points with the opponent's checkers negative, the mover's bar.
        points = [opponent[24], *(mover[n] - opponent[23 - n] for n in range(24)), mover[24]]
        odds = self._analyzer(depth).post_move_analytics(points, jacoby=False).probs
        return Chances(odds.win, odds.gammon_win, odds.gammon_loss)


@cache
def engine() -> Evaluator:
    """This process's own. Raises `NoEngine`."""
    return Sage()


def warm_up() -> None:
    """The nets are read at their first use, which no player should wait for."""
    with suppress(NoEngine):  # whoever asks is told
        for depth in (1, 2):
            engine()(Board(START, START), depth)
