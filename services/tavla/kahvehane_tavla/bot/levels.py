"""How each level chooses. The weaker two know the best play, and err the way people do."""

import random
from typing import NamedTuple

from kahvehane.table.events import Level
from kahvehane_tavla.bot.evaluator import Depth
from kahvehane_tavla.bot.search import Candidate, PlayRanker
from kahvehane_tavla.rules.board import BAR, HOME, Board, in_contact, rearmost_opponent
from kahvehane_tavla.rules.plays import Dice


class LevelSettings(NamedTuple):
    """All in equity."""

    fear: float
    """Of each lone checker that could be hit, beyond its real risk."""
    greed: float
    """For each hit, beyond its real worth."""
    haste: float
    """For each checker that gets out of the opponent's home."""
    blur: float
    """The spread of its misjudgement of any play."""
    worst: float
    """It never gives away more than this."""


LEVEL_SETTINGS = {
    "easy": LevelSettings(fear=0.15, greed=0.2, haste=0.2, blur=0.32, worst=0.4),
    "medium": LevelSettings(fear=0.035, greed=0.04, haste=0.03, blur=0.07, worst=0.2),
}


def choose(level: Level, ranker: PlayRanker, board: Board, dice: Dice, depth: Depth = 3) -> Candidate:
    """The same question always gets the same answer, at the same depth."""
    if level == "hard":
        return ranker.best(board, dice, depth)
    settings = LEVEL_SETTINGS[level]
    candidates = ranker.candidates(board, dice)
    best = candidates[0]
    if not in_contact(board) or not any(best.board.mover):
        return best  # any mistake in a plain race looks like a fault in the program
    # When the game is as good as over all plays are near in worth, and a fixed blur would play at random.
    blur = min(settings.blur, 2 * (best.equity - candidates[-1].equity))
    whim = random.Random(f"{board}{sorted(dice)}")
    return max(
        (each for each in candidates if best.equity - each.equity <= settings.worst),
        key=lambda each: each.equity + _appeal(settings, each.board) + whim.gauss(0, blur),
    )


def _appeal(settings: LevelSettings, board: Board) -> float:
    exposed = board.mover[rearmost_opponent(board) : BAR - 1].count(1)
    stragglers = sum(board.mover[24 - HOME :])
    return settings.greed * board.opponent[BAR - 1] - settings.fear * exposed - settings.haste * stragglers
