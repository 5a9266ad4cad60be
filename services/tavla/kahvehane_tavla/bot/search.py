"""Ranking the plays that our own rules list."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from kahvehane_tavla.bot.cube_stakes import AnyStakes
from kahvehane_tavla.bot.evaluator import Chances, Depth, Evaluator
from kahvehane_tavla.bot.stakes import NO_MATCH
from kahvehane_tavla.rules import Board, plays
from kahvehane_tavla.rules.plays import Dice, Moves

# For each depth: how many plays are looked at again, if they are this close to the best.
_CONTENDERS: dict[Depth, tuple[int, float]] = {2: (8, 0.14), 3: (4, 0.05)}
_CPU_SECONDS = 1.0  # no deep look begins after this
_TIE_BREAK = 1e-4


class Candidate(NamedTuple):
    board: Board
    moves: Moves
    chances: Chances
    equity: float


class PlayRanker(NamedTuple):
    evaluator: Evaluator
    stakes: AnyStakes

    def candidates(self, board: Board, dice: Dice) -> list[Candidate]:
        """Every play at a glance, the best first. A roll that cannot be played has one, of no moves."""
        return self.ranked((plays(board, dice) or {board: ()}).items(), depth=1)

    def best(self, board: Board, dice: Dice, depth: Depth) -> Candidate:
        give_up = time.process_time() + _CPU_SECONDS
        ranking = self.candidates(board, dice)
        for deeper, (count, margin) in _CONTENDERS.items():
            close = [each for each in ranking[:count] if ranking[0].equity - each.equity <= margin]
            if deeper > depth or len(close) == 1 or not any(close[0].board.mover):
                break
            in_time = (each for n, each in enumerate(close) if not n or time.process_time() < give_up)
            ranking = self.ranked(((each.board, each.moves) for each in in_time), deeper)
        return ranking[0]

    def ranked(self, choices: Iterable[tuple[Board, Moves]], depth: Depth) -> list[Candidate]:
        judged = []
        for board, moves in choices:
            chances = self.evaluator(board, depth)
            judged.append(Candidate(board, moves, chances, self.stakes.equity(chances)))
        return sorted(judged, key=_merit, reverse=True)


def _merit(play: Candidate) -> tuple[bool, float, int]:
    """Where the score makes plays equal, take the one that looks right: save the mars, bear checkers off."""
    left = sum(play.board.mover)
    return not left, round(play.equity + _TIE_BREAK * NO_MATCH.equity(play.chances), 7), -left
