"""Judging one turn: its roll against the other twenty, and its play against the best."""

from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement
from typing import NamedTuple

from kahvehane.api.reviews import ReviewedTurn, Size
from kahvehane.table.events import Event
from kahvehane_tavla.bot.evaluator import Evaluator, engine
from kahvehane_tavla.bot.search import PlayRanker
from kahvehane_tavla.bot.stakes import Stakes
from kahvehane_tavla.rules import Board, Match, plays
from kahvehane_tavla.rules.events import GameBegan, Played, TavlaEvent
from kahvehane_tavla.rules.match import evolve
from kahvehane_tavla.rules.plays import Dice, Moves

ROLLS = [(high, low) for low, high in combinations_with_replacement(range(1, 7), 2)]
SECOND_LOOKS = 4
SIZES: dict[Size, float] = {"blunder": 0.16, "mistake": 0.08, "slip": 0.04}


class Turn(NamedTuple):
    game: int
    before: Match
    seat: int
    dice: Dice
    moves: Moves

    @property
    def opening(self) -> bool:
        return self.before.last is None


def turns_of(length: int, events: Iterable[Event]) -> Iterator[Turn]:
    match = Match(length)
    game = 0
    for event in events:
        game += isinstance(event, GameBegan)
        if isinstance(event, Played):
            assert match.dice
            yield Turn(game, match, event.seat, (max(match.dice), min(match.dice)), event.moves)
        if isinstance(event, TavlaEvent):
            match = evolve(match, event)


def review_turns(turns: list[Turn]) -> list[ReviewedTurn]:
    """Runs in a worker process."""
    return [review_turn(engine(), turn) for turn in turns]


def review_turn(evaluator: Evaluator, turn: Turn) -> ReviewedTurn:
    stakes = Stakes.in_match(turn.before, turn.seat)
    board = turn.before.board(turn.seat)
    ranker = PlayRanker(evaluator, stakes)
    reached = board.after(*turn.moves)
    candidates = ranker.candidates(board, turn.dice)
    second_looks = {each.board: each.moves for each in candidates[:SECOND_LOOKS]} | {reached: turn.moves}
    ranking = ranker.ranked(second_looks.items(), depth=2)
    best = ranking[0]
    played = next(each for each in ranking if each.board == reached)
    loss = max(0.0, best.equity - played.equity)
    luck = luck_of_rolls(evaluator, turn)
    chances = stakes.expected(played.chances)
    return ReviewedTurn(
        game=turn.game,
        score=turn.before.score,
        sides=turn.before.sides,
        seat=turn.seat,
        dice=turn.dice,
        opening=turn.opening,
        moves=turn.moves,
        choices=len(candidates),
        best=best.moves if loss else turn.moves,
        loss=round(loss, 4),
        size=next((size for size, least in SIZES.items() if loss >= least), None),
        cost=round(loss * stakes.point, 4),
        luck=round(luck[turn.dice], 4),
        better_rolls=sum(other > luck[turn.dice] + 1e-5 for other in luck.values()),
        chances=round(1 - chances if turn.seat else chances, 4),
    )


def luck_of_rolls(evaluator: Evaluator, turn: Turn) -> dict[Dice, float]:
    """For each roll, what it adds to the mover's chance of the match, beyond what a roll adds on average."""
    board = turn.before.board(turn.seat)
    rolls = [roll for roll in ROLLS if not (turn.opening and roll[0] == roll[1])]
    worth = _worth(evaluator, Stakes.in_match(turn.before, turn.seat), board, rolls)
    usual = _mean(worth)
    if turn.opening:  # the opponent was as likely to start
        theirs = _worth(evaluator, Stakes.in_match(turn.before, 1 - turn.seat), board, rolls)
        usual = (usual + 1 - _mean(theirs)) / 2
    return {roll: each - usual for roll, each in worth.items()}


def _worth(evaluator: Evaluator, stakes: Stakes, board: Board, rolls: list[Dice]) -> dict[Dice, float]:
    reached = {roll: plays(board, roll).keys() or {board} for roll in rolls}
    worth = {each: stakes.expected(evaluator(each, 1)) for each in set().union(*reached.values())}
    return {roll: max(worth[each] for each in boards) for roll, boards in reached.items()}


def _mean(by_roll: dict[Dice, float]) -> float:
    ways = {roll: 1 if roll[0] == roll[1] else 2 for roll in by_roll}
    return sum(ways[roll] * each for roll, each in by_roll.items()) / sum(ways.values())
