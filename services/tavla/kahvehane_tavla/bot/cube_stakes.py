"""What a game's endings are worth when there is a cube. The match equity table is the engine's."""

from functools import cache
from typing import Any, Literal, NamedTuple, Self

from kahvehane_tavla.bot.evaluator import Chances
from kahvehane_tavla.bot.stakes import Stakes
from kahvehane_tavla.rules import Match
from kahvehane_tavla.rules.backgammon import CubeMatch

MONEY = (0, 0)
LONGEST_IN_THE_TABLE = 25
_CUBE_EFFICIENCY = 0.68  # Janowski's figure for a usual position


@cache
def _library() -> Any:
    """Imported late, so that a machine without the engine can still load this module."""
    import bgbot_cpp

    return bgbot_cpp


def cube_match_chance(mine: int, theirs: int, is_crawford: bool) -> float:
    """Of winning a match between equals, before a game, when each side still needs this many points."""
    crawford_is_past = not is_crawford and 1 in (mine, theirs)
    return float(_library().get_met(*_within_the_table(mine, theirs), crawford_is_past))


class CubeStakes(NamedTuple):
    """As the mover sees them. With no match, what is expected is points and not a chance."""

    away: tuple[int, int] = MONEY
    cube: int = 1
    owner: Literal["mover", "opponent"] | None = None
    crawford: bool = False
    jacoby: bool = False
    beavers: bool = False

    @classmethod
    def in_match(cls, match: CubeMatch, seat: int) -> Self:
        needed = [match.length - score for score in match.score]
        away = _within_the_table(needed[seat], needed[1 - seat]) if match.length else MONEY
        if match.owner is None:
            return cls(away, match.cube, None, match.crawford)
        return cls(away, match.cube, "mover" if match.owner == seat else "opponent", match.crawford)

    @property
    def may_double(self) -> bool:
        wins_the_match = 0 < self.away[0] <= self.cube
        return self.owner != "opponent" and not self.crawford and not wins_the_match

    @property
    def point(self) -> float:
        return (self.worth_of(1) - self.worth_of(-1)) / 2

    def equity(self, chances: Chances) -> float:
        """On a scale where a plain win at this cube is 1. It counts what later doubles are worth."""
        owners = _library().CubeOwner
        owner = {None: owners.CENTERED, "mover": owners.PLAYER, "opponent": owners.OPPONENT}[self.owner]
        odds = chances.in_engine_order()
        return float(
            _library().cl2cf(odds, self.cube, owner, _CUBE_EFFICIENCY, *self.away, self.crawford, self.jacoby)
        )

    def expected(self, chances: Chances) -> float:
        return self.worth_of(self.equity(chances))

    def worth_of(self, equity: float) -> float:
        if self.away == MONEY:
            return equity * self.cube
        return float(_library().eq2mwc(equity, *self.away, self.cube, self.crawford))

    def outlook(self, chances: Chances) -> float:
        """What a review's graph shows. With no match, that is the chance of winning the game."""
        return chances.win if self.away == MONEY else self.expected(chances)


AnyStakes = Stakes | CubeStakes


def stakes_in(match: Match, seat: int) -> AnyStakes:
    return CubeStakes.in_match(match, seat) if isinstance(match, CubeMatch) else Stakes.in_match(match, seat)


def _within_the_table(mine: int, theirs: int) -> tuple[int, int]:
    """Only an imported match can be longer."""
    return min(mine, LONGEST_IN_THE_TABLE), min(theirs, LONGEST_IN_THE_TABLE)
