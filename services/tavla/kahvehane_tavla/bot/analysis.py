"""The best plays or the cube decision in any position. This runs in a worker process."""

from kahvehane.refusal import Refused
from kahvehane_tavla.api.analysis import (
    Analysis,
    Attempt,
    CubeAnalysis,
    Endings,
    Judgement,
    Position,
    RankedPlay,
)
from kahvehane_tavla.api.calls import CANNOT_DOUBLE
from kahvehane_tavla.bot.cube import cube_equities
from kahvehane_tavla.bot.cube_stakes import MONEY, AnyStakes, CubeStakes
from kahvehane_tavla.bot.evaluator import Chances, engine
from kahvehane_tavla.bot.review_turns import size_of
from kahvehane_tavla.bot.search import PlayRanker
from kahvehane_tavla.bot.stakes import NO_MATCH, Stakes
from kahvehane_tavla.rules import Board
from kahvehane_tavla.rules.plays import Dice, check

PLAYS_SHOWN = 6
AS_GOOD_AS_THE_BEST = 0.02


def stakes_at(position: Position) -> AnyStakes:
    if position.cube:
        return CubeStakes(
            position.away or MONEY,
            position.cube,
            position.owner,
            position.crawford,
            position.jacoby,
            position.beavers,
        )
    return Stakes.needing(*position.away) if position.away else NO_MATCH


def require_fitting(position: Position, attempt: Attempt) -> None:
    """Refuses an attempt that the position does not allow. It needs no engine."""
    stakes = stakes_at(position)
    if position.dice and not attempt.cube:
        check(position.board, position.dice, attempt.moves)
    elif not attempt.cube:
        raise Refused("too_early", "a position with no dice takes a cube action")
    elif position.dice or not (isinstance(stakes, CubeStakes) and stakes.may_double):
        raise CANNOT_DOUBLE()


def analyse(position: Position, attempt: Attempt | None) -> Analysis:
    stakes = stakes_at(position)
    if position.dice:
        return _plays(position.board, position.dice, stakes, attempt)
    if isinstance(stakes, CubeStakes) and stakes.may_double:
        return _cube(position.board, stakes, attempt)
    opponents = engine()(Board(position.opponent, position.mover), 2)
    return Analysis(_endings(opponents.for_opponent()), [], None, None)


def _plays(board: Board, dice: Dice, stakes: AnyStakes, attempt: Attempt | None) -> Analysis:
    ranker = PlayRanker(engine(), stakes)
    choices = {each.board: each.moves for each in ranker.candidates(board, dice)[:PLAYS_SHOWN]}
    if attempt:
        choices[board.after(*attempt.moves)] = attempt.moves
    ranking = ranker.ranked(choices.items(), depth=2)
    best = ranking[0].equity
    plays = [
        RankedPlay(
            each.moves, _endings(each.chances), round(each.equity, 4), round(max(0, best - each.equity), 4)
        )
        for each in ranking
    ]
    tried = [_judgement(each.loss) for each in plays if attempt and each.moves == attempt.moves]
    return Analysis(plays[0].chances, plays, None, tried[0] if tried else None)


def _cube(board: Board, stakes: CubeStakes, attempt: Attempt | None) -> Analysis:
    equities = cube_equities(board, stakes, depth=2)
    cube = CubeAnalysis(
        double=equities.best(answering=False) == "double",
        take=equities.best(answering=True) == "take",
        no_double=round(equities.no_double, 4),
        double_taken=round(equities.double_taken, 4),
        beaver=stakes.beavers and equities.double_taken < 0,
    )
    judgement = _judgement(equities.loss(attempt.cube)) if attempt and attempt.cube else None
    return Analysis(_endings(equities.chances), [], cube, judgement)


def _judgement(loss: float) -> Judgement:
    return Judgement(round(loss, 4), size_of(loss), right=loss < AS_GOOD_AS_THE_BEST)


def _endings(chances: Chances) -> Endings:
    return Endings(**{name: round(chance, 4) for name, chance in chances._asdict().items()})
