"""What a game's endings are worth at a match score."""

from functools import cache
from typing import NamedTuple, Self

from kahvehane_tavla.bot.evaluator import Chances
from kahvehane_tavla.rules import Match

MARS_RATE = 0.27
"""The share of games between good players that end in a mars: bgsage's estimate for the opening position."""


@cache
def match_chance(mine: int, theirs: int) -> float:
    """Of winning a match between equals, before a game, when each side still needs this many points."""
    if mine <= 0 or theirs <= 0:
        return float(mine <= 0)
    single = match_chance(mine - 1, theirs) + match_chance(mine, theirs - 1)
    double = match_chance(mine - 2, theirs) + match_chance(mine, theirs - 2)
    return ((1 - MARS_RATE) * single + MARS_RATE * double) / 2


class Stakes(NamedTuple):
    """What the mover has after each ending: in a match, the chance of winning it."""

    mars: float
    win: float
    loss: float
    marsed: float

    @classmethod
    def needing(cls, mine: int, theirs: int) -> Self:
        return cls(
            mars=match_chance(mine - 2, theirs),
            win=match_chance(mine - 1, theirs),
            loss=match_chance(mine, theirs - 1),
            marsed=match_chance(mine, theirs - 2),
        )

    @classmethod
    def in_match(cls, match: Match, seat: int) -> Self:
        return cls.needing(match.length - match.score[seat], match.length - match.score[1 - seat])

    @property
    def point(self) -> float:
        return (self.win - self.loss) / 2

    def expected(self, chances: Chances) -> float:
        return (
            self.loss
            + chances.win * (self.win - self.loss)
            + chances.mars * (self.mars - self.win)
            - chances.marsed * (self.loss - self.marsed)
        )

    def equity(self, chances: Chances) -> float:
        """On a scale where a plain win is 1 and a plain loss -1, so that errors compare across scores."""
        return (self.expected(chances) - self.loss) / self.point - 1

    def outlook(self, chances: Chances) -> float:
        """What a review's graph shows."""
        return self.expected(chances)


NO_MATCH = Stakes(mars=2, win=1, loss=-1, marsed=-2)
