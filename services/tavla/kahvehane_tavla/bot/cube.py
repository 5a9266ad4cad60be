"""Whether to double, and whether to take."""

import random
from typing import NamedTuple

from kahvehane.table.events import Level
from kahvehane_tavla.bot.cube_stakes import CubeStakes
from kahvehane_tavla.bot.evaluator import Chances, Depth, engine
from kahvehane_tavla.rules import Board
from kahvehane_tavla.rules.advice import CubeAction

DROPPED = 1.0
_WORTH_A_DEEPER_LOOK: dict[Depth, float] = {2: 0.3, 3: 0.12}
_NOISE = 1e-4


class CubeHabits(NamedTuple):
    """In equity. Like people, the weaker levels double late and take too much."""

    caution: float
    blur: float


CUBE_HABITS = {"easy": CubeHabits(caution=0.25, blur=0.25), "medium": CubeHabits(caution=0.06, blur=0.08)}


class CubeEquities(NamedTuple):
    """The doubler's, where a plain win at the present cube is 1."""

    chances: Chances
    no_double: float
    double_taken: float

    @property
    def doubled(self) -> float:
        """If the opponent answers well."""
        return min(self.double_taken, DROPPED)

    def after(self, action: CubeAction) -> float:
        equities = {
            "roll": self.no_double,
            "double": self.doubled,
            "take": self.double_taken,
            "drop": DROPPED,
        }
        return equities[action]

    def best(self, answering: bool) -> CubeAction:
        if answering:
            return "take" if self.double_taken <= DROPPED else "drop"
        # In a tie it doubles: a won game then ends at once, and a trailer does not wait after Crawford.
        return "double" if self.doubled > self.no_double - _NOISE else "roll"

    def loss(self, action: CubeAction) -> float:
        return abs(self.after(self.best(is_answer(action))) - self.after(action))

    def margin(self, answering: bool) -> float:
        """How far apart the two choices are."""
        return abs(self.double_taken - DROPPED) if answering else abs(self.doubled - self.no_double)


def is_answer(action: CubeAction) -> bool:
    return action in ("take", "drop")


def cube_equities(board: Board, stakes: CubeStakes, depth: Depth) -> CubeEquities:
    is_owned = stakes.owner == "mover"
    found = engine().before_the_roll(
        board, depth, stakes.away, stakes.cube, is_owned, jacoby=stakes.jacoby, beavers=stakes.beavers
    )
    return CubeEquities(*found)


def weigh(board: Board, stakes: CubeStakes, answering: bool, depth: Depth) -> CubeEquities:
    """Looks deeper only while the decision is close. `board.mover` is the doubler."""
    equities = cube_equities(board, stakes, 1)
    for deeper, margin in _WORTH_A_DEEPER_LOOK.items():
        if deeper <= depth and equities.margin(answering) < margin:
            equities = cube_equities(board, stakes, deeper)
    return equities


def choose_action(
    level: Level, board: Board, stakes: CubeStakes, answering: bool, depth: Depth = 3
) -> CubeAction:
    """The same question always gets the same answer, at the same depth."""
    if level == "hard":
        return weigh(board, stakes, answering, depth).best(answering)
    habits = CUBE_HABITS[level]
    equities = cube_equities(board, stakes, 1)
    error = random.Random(f"{board}{stakes}").gauss(-habits.caution, habits.blur)
    return equities._replace(double_taken=equities.double_taken + error).best(answering)
