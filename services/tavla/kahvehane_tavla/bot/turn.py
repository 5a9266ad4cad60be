"""From a seat's view to its next command, or to advice. These run in a worker process."""

from msgspec import json

from kahvehane.api.frames import View
from kahvehane.api.reviews import Hint
from kahvehane.table.commands import Command
from kahvehane.table.events import Level
from kahvehane_tavla.bot import levels
from kahvehane_tavla.bot.evaluator import Depth, engine
from kahvehane_tavla.bot.search import Candidate, PlayRanker
from kahvehane_tavla.bot.stakes import Stakes
from kahvehane_tavla.rules import AnswerOffer, Match, Play


def next_command(view: View, depth: Depth) -> Command:
    match = json.decode(view.game, type=Match)
    table = view.table
    assert table.turn
    assert table.setup.level
    play = _choose(table.setup.level, match, depth)
    if match.offer is None:
        return Play(play.moves, turn=table.turn.number)
    equity = play.equity if match.mover == view.seat else -play.equity
    return AnswerOffer(table.round, match.offers[match.offer], accept=equity <= 1)  # else it plays for a mars


def hint(view: View, depth: Depth) -> Hint:
    play = _choose("hard", json.decode(view.game, type=Match), depth)
    return Hint(view.table.turns, play.moves, round(play.chances.win, 3))


def _choose(level: Level, match: Match, depth: Depth) -> Candidate:
    assert match.mover is not None
    assert match.dice
    ranker = PlayRanker(engine(), Stakes.in_match(match, match.mover))
    return levels.choose(level, ranker, match.board(match.mover), match.dice, depth)
