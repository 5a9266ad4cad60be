"""Judging one turn: its roll against the other twenty, and its play or cube decision against the best."""

from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement
from typing import NamedTuple

from kahvehane.table.events import Event
from kahvehane_tavla.bot.cube import is_answer, weigh
from kahvehane_tavla.bot.cube_stakes import MONEY, AnyStakes, CubeStakes, stakes_in
from kahvehane_tavla.bot.evaluator import Evaluator, engine
from kahvehane_tavla.bot.search import PlayRanker
from kahvehane_tavla.rules import Board, Match, plays
from kahvehane_tavla.rules.advice import CubeAction, CubeDecision, CubeState, ReviewedTurn, Size
from kahvehane_tavla.rules.backgammon import CubeMatch
from kahvehane_tavla.rules.backgammon.events import Doubled, DoubleDropped, DoubleTaken, RollChosen
from kahvehane_tavla.rules.backgammon.match import evolve_either
from kahvehane_tavla.rules.events import GameBegan, Played
from kahvehane_tavla.rules.plays import Dice, Moves

ROLLS = [(high, low) for low, high in combinations_with_replacement(range(1, 7), 2)]
SECOND_LOOKS = 4
SIZES: dict[Size, float] = {"blunder": 0.16, "mistake": 0.08, "slip": 0.04}
CLOSE_TO_A_DOUBLE = 0.2
"""A roll that is further than this from being a double is no decision."""
TRIVIAL_SPREAD = 0.001
"""Nor is a choice whose best and worst are closer than this."""
_ACTIONS: dict[type[Event], CubeAction] = {
    RollChosen: "roll",
    Doubled: "double",
    DoubleTaken: "take",
    DoubleDropped: "drop",
}


class Turn(NamedTuple):
    game: int
    before: Match
    seat: int
    dice: Dice
    moves: Moves

    @property
    def opening(self) -> bool:
        return self.before.last is None and self.before.plays_opening_roll


class CubeTurn(NamedTuple):
    game: int
    before: CubeMatch
    action: CubeAction


def turns_of(match: Match, events: Iterable[Event], game: int = 0) -> Iterator[Turn | CubeTurn]:
    """`match` is the state before the events, and `game` the number of the game that it is in."""
    for event in events:
        game += isinstance(event, GameBegan)
        if isinstance(event, Played):
            assert match.dice
            yield Turn(game, match, event.seat, (max(match.dice), min(match.dice)), event.moves)
        elif isinstance(match, CubeMatch) and type(event) in _ACTIONS:
            yield CubeTurn(game, match, _ACTIONS[type(event)])
        match = evolve_either(match, event)


def review_turns(turns: list[Turn | CubeTurn]) -> list[ReviewedTurn]:
    """Runs in a worker process."""
    return [review_turn(engine(), each) if isinstance(each, Turn) else review_cube(each) for each in turns]


def size_of(loss: float) -> Size | None:
    return next((size for size, least in SIZES.items() if loss >= least), None)


def review_cube(turn: CubeTurn) -> ReviewedTurn:
    match = turn.before
    doubler = match.mover
    assert doubler is not None
    answering = is_answer(turn.action)
    stakes = CubeStakes.in_match(match, doubler)
    equities = weigh(match.board(doubler), stakes, answering, depth=2)
    loss = equities.loss(turn.action)
    is_obvious = turn.action == "roll" and not loss and equities.margin(answering) > CLOSE_TO_A_DOUBLE
    chances = equities.chances.win if stakes.away == MONEY else stakes.worth_of(equities.after(turn.action))
    return ReviewedTurn(
        game=turn.game,
        score=match.score,
        sides=match.sides,
        seat=1 - doubler if answering else doubler,
        dice=(0, 0),
        opening=False,
        moves=(),
        choices=1 if is_obvious else 2,
        best=(),
        loss=round(loss, 4),
        size=size_of(loss),
        cost=round(loss * stakes.point, 4),
        luck=0,
        better_rolls=0,
        chances=round(1 - chances if doubler else chances, 4),
        cube=_cube_of(match),
        cube_decision=CubeDecision(
            turn.action,
            equities.best(answering),
            round(equities.no_double, 4),
            round(equities.double_taken, 4),
        ),
        trivial=equities.margin(answering) < TRIVIAL_SPREAD,
    )


def _cube_of(match: Match) -> CubeState | None:
    return CubeState(match.cube, match.owner, match.crawford) if isinstance(match, CubeMatch) else None


def review_turn(evaluator: Evaluator, turn: Turn) -> ReviewedTurn:
    stakes = stakes_in(turn.before, turn.seat)
    board = turn.before.board(turn.seat)
    ranker = PlayRanker(evaluator, stakes)
    reached = board.after(*turn.moves)
    candidates = ranker.candidates(board, turn.dice)
    second_looks = {each.board: each.moves for each in candidates[:SECOND_LOOKS]} | {reached: turn.moves}
    ranking = ranker.ranked(second_looks.items(), depth=2)
    best = ranking[0]
    played = next(each for each in ranking if each.board == reached)
    loss = max(0.0, best.equity - played.equity)
    spread = max(loss, candidates[0].equity - min(each.equity for each in candidates))
    luck = luck_of_rolls(evaluator, turn)
    chances = stakes.outlook(played.chances)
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
        size=size_of(loss),
        cost=round(loss * stakes.point, 4),
        luck=round(luck[turn.dice], 4),
        better_rolls=sum(other > luck[turn.dice] + 1e-5 for other in luck.values()),
        chances=round(1 - chances if turn.seat else chances, 4),
        cube=_cube_of(turn.before),
        trivial=len(candidates) > 1 and spread < TRIVIAL_SPREAD,
    )


def luck_of_rolls(evaluator: Evaluator, turn: Turn) -> dict[Dice, float]:
    """For each roll, what it adds to the mover's chance of the match, beyond what a roll adds on average."""
    board = turn.before.board(turn.seat)
    rolls = [roll for roll in ROLLS if not (turn.opening and roll[0] == roll[1])]
    worth = _worth(evaluator, stakes_in(turn.before, turn.seat), board, rolls)
    usual = _mean(worth)
    if turn.before.last is None and turn.before.has_opening_roll:  # the opponent was as likely to start
        theirs = _worth(evaluator, stakes_in(turn.before, 1 - turn.seat), board, rolls)
        total = 1 if turn.before.length else 0  # two chances add up to 1, and points won and lost to 0
        usual = (usual + total - _mean(theirs)) / 2
    return {roll: each - usual for roll, each in worth.items()}


def _worth(evaluator: Evaluator, stakes: AnyStakes, board: Board, rolls: list[Dice]) -> dict[Dice, float]:
    reached = {roll: plays(board, roll).keys() or {board} for roll in rolls}
    worth = {each: stakes.expected(evaluator(each, 1)) for each in set().union(*reached.values())}
    return {roll: max(worth[each] for each in boards) for roll, boards in reached.items()}


def _mean(by_roll: dict[Dice, float]) -> float:
    ways = {roll: 1 if roll[0] == roll[1] else 2 for roll in by_roll}
    return sum(ways[roll] * each for roll, each in by_roll.items()) / sum(ways.values())
