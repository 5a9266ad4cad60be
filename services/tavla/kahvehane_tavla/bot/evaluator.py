"""All that the tavla computer asks of an engine: how likely is each ending from here?"""

from contextlib import suppress
from functools import cache
from typing import Any, Literal, NamedTuple, Protocol

from kahvehane_tavla.rules.board import START, Board, multiple_lost

Depth = Literal[1, 2, 3]
"""1 judges the position as it stands. Each more looks one roll further, at some twenty times the cost."""


class Chances(NamedTuple):
    """Of the side that has just played. A win includes a mars, and a mars a katmerli mars."""

    win: float
    mars: float
    marsed: float
    katmerli: float = 0
    katmerlied: float = 0

    def for_opponent(self) -> "Chances":
        return Chances(1 - self.win, self.marsed, self.mars, self.katmerlied, self.katmerli)

    def in_engine_order(self) -> list[float]:
        return [self.win, self.mars, self.katmerli, self.marsed, self.katmerlied]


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
        if not any(board.mover):
            multiple = multiple_lost(board.opponent)
            return Chances(1, float(multiple >= 2), 0, float(multiple == 3))
        return _chances(self._analyzer(depth).post_move_analytics(_points(board), jacoby=False).probs)

    def before_the_roll(
        self,
        board: Board,
        depth: Depth,
        away: tuple[int, int],
        cube: int,
        is_owned: bool,
        *,
        jacoby: bool,
        beavers: bool,
    ) -> tuple[Chances, float, float]:
        """For a mover who may double: the chances, and the equity after a roll and after a take."""
        found = self._analyzer(depth).cube_action(
            _points(board),
            cube,
            "player" if is_owned else "centered",
            away1=away[0],
            away2=away[1],
            jacoby=jacoby,
            beaver=beavers,
        )
        return _chances(found.probs), found.equity_nd, found.equity_dt


def _points(board: Board) -> list[int]:
    """The opponent's bar, the mover's points with the opponent's checkers negative, and the mover's bar."""
    mover, opponent = board
    return [opponent[24], *(mover[n] - opponent[23 - n] for n in range(24)), mover[24]]


def _chances(odds: Any) -> Chances:
    return Chances(odds.win, odds.gammon_win, odds.gammon_loss, odds.backgammon_win, odds.backgammon_loss)


@cache
def engine() -> Sage:
    """This process's own. Raises `NoEngine`."""
    return Sage()


def load_engine() -> None:
    """For asking a worker process whether it can. Raises `NoEngine`."""
    engine()


def warm_up() -> None:
    """The nets are read at their first use, which no player should wait for."""
    with suppress(NoEngine):  # whoever asks is told
        for depth in (1, 2):
            engine()(Board(START, START), depth)
