"""From a seat's view to its next command, or to advice. These run in a worker process."""

from msgspec import json

from kahvehane.api.frames import View
from kahvehane.table.commands import Command, TurnCommand
from kahvehane.table.events import Level
from kahvehane.table.ids import TableId
from kahvehane_tavla.bot import cube, levels
from kahvehane_tavla.bot.cube_stakes import CubeStakes, stakes_in
from kahvehane_tavla.bot.evaluator import Chances, Depth, engine
from kahvehane_tavla.bot.search import Candidate, PlayRanker
from kahvehane_tavla.rules import AnswerOffer, Board, Match, Play
from kahvehane_tavla.rules.advice import CubeAction, Hint
from kahvehane_tavla.rules.backgammon import BACKGAMMON, CubeMatch, Double, DropDouble, RollDice, TakeDouble

CUBE_COMMANDS: dict[CubeAction, type[TurnCommand]] = {
    "roll": RollDice,
    "double": Double,
    "take": TakeDouble,
    "drop": DropDouble,
}


def next_command(view: View, depth: Depth) -> Command:
    match = _match_in(view)
    table = view.table
    assert table.turn
    assert table.setup.level
    if match.offer is not None:
        accept = _offer_is_enough(table.setup.level, match, 1 - match.offer, depth)
        return AnswerOffer(table.round, match.offers[match.offer], accept)
    if isinstance(match, CubeMatch) and not match.dice:
        action = cube.choose_action(table.setup.level, *_cube_question(match), depth)
        return CUBE_COMMANDS[action](turn=table.turn.number)
    return Play(_choose(table.setup.level, match, depth).moves, turn=table.turn.number)


def hint(view: View, depth: Depth) -> Hint:
    match = _match_in(view)
    if isinstance(match, CubeMatch) and not match.dice:
        equities = cube.weigh(*_cube_question(match), depth)
        chances = equities.chances.for_opponent() if match.awaits_answer else equities.chances
        return Hint(view.table.turns, (), round(chances.win, 3), equities.best(match.awaits_answer))
    play = _choose("hard", match, depth)
    return Hint(view.table.turns, play.moves, round(play.chances.win, 3))


def _match_in(view: View) -> Match:
    has_cube = TableId.parse(view.table.id).game == BACKGAMMON.name
    return json.decode(view.game, type=CubeMatch if has_cube else Match)


def _cube_question(match: CubeMatch) -> tuple[Board, CubeStakes, bool]:
    assert match.mover is not None
    return match.board(match.mover), CubeStakes.in_match(match, match.mover), match.awaits_answer


def _offer_is_enough(level: Level, match: Match, seat: int, depth: Depth) -> bool:
    """Otherwise it plays on for a mars."""
    assert match.mover is not None
    if match.dice:
        movers = _choose(level, match, depth).chances
    else:
        movers = engine()(match.board(1 - match.mover), 1).for_opponent()
    stakes = stakes_in(match, seat)
    is_a_mars = isinstance(match, CubeMatch) and match.offered == 2
    offered = stakes.equity(Chances(1, float(is_a_mars), 0))
    return stakes.equity(movers if match.mover == seat else movers.for_opponent()) <= offered + 1e-6


def _choose(level: Level, match: Match, depth: Depth) -> Candidate:
    assert match.mover is not None
    assert match.dice
    ranker = PlayRanker(engine(), stakes_in(match, match.mover))
    return levels.choose(level, ranker, match.board(match.mover), match.dice, depth)
