"""What a game's endings are worth at a match score."""

from functools import cache
from typing import NamedTuple, Self

from kahvehane_tavla.bot.evaluator import Chances
from kahvehane_tavla.rules import Match
from kahvehane_tavla.rules.options import Starter

MARS_RATE = 0.27
"""The share of games between good players that end in a mars: bgsage's estimate for the opening position."""
STARTERS_EDGE = 0.026
"""What throwing first adds to an even chance of a game, by bgsage's estimate."""


def winners_edge(starter: Starter) -> float:
    """What winning a game adds to the chance of the next."""
    return STARTERS_EDGE if starter == "winner" else 0


@cache
def match_chance(mine: int, theirs: int, edge: float = 0) -> float:
    """Of winning a match between equals, before a game, when each side still needs this many points.

    `edge` is added to my chance of that game. In each later one it belongs to the last game's winner.
    """
    if mine <= 0 or theirs <= 0:
        return float(mine <= 0)
    win = 0.5 + edge
    chances = Chances(win, win * MARS_RATE, (1 - win) * MARS_RATE)
    return Stakes.needing(mine, theirs, abs(edge)).expected(chances)


class Stakes(NamedTuple):
    """What the mover has after each ending: in a match, the chance of winning it."""

    mars: float
    win: float
    loss: float
    marsed: float

    @classmethod
    def needing(cls, mine: int, theirs: int, edge: float = 0) -> Self:
        return cls(
            mars=match_chance(mine - 2, theirs, edge),
            win=match_chance(mine - 1, theirs, edge),
            loss=match_chance(mine, theirs - 1, -edge),
            marsed=match_chance(mine, theirs - 2, -edge),
        )

    @classmethod
    def in_match(cls, match: Match, seat: int) -> Self:
        needed = [match.length - score for score in match.score]
        return cls.needing(needed[seat], needed[1 - seat], winners_edge(match.starter))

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
