"""The questions that analysts' commands read, and their answers."""

from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from kahvehane.table.events import Level
from kahvehane_tavla.api.analysis import (
    Counts,
    CubeValue,
    Die,
    Points,
    Position,
    require_possible,
    require_unfinished,
)
from kahvehane_tavla.api.imports import MAX_FILE_BYTES
from kahvehane_tavla.bot.cube import choose_action
from kahvehane_tavla.bot.cube_stakes import MONEY, CubeStakes
from kahvehane_tavla.bot.evaluator import Evaluator
from kahvehane_tavla.bot.levels import choose
from kahvehane_tavla.bot.search import PlayRanker
from kahvehane_tavla.bot.stakes import NO_MATCH, Stakes
from kahvehane_tavla.formats.mat_reader import read_mat, text_of
from kahvehane_tavla.formats.mat_text import MatFault
from kahvehane_tavla.rules import Board, plays
from kahvehane_tavla.rules.backgammon.events import Doubled
from kahvehane_tavla.rules.events import GameWon, OpeningRolled, Rolled


class Question(Struct, frozen=True):
    mover: Counts
    opponent: Counts
    dice: tuple[Die, Die]

    def __post_init__(self) -> None:
        require_possible(self.mover, self.opponent)


class Decision(Question, frozen=True):
    away: tuple[Points, Points] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require_unfinished(self.mover, self.opponent)


class CubeQuestion(Struct, frozen=True):
    mover: Counts
    opponent: Counts
    away: tuple[Points, Points] | None = None
    cube: CubeValue = 1
    owner: Literal["mover"] | None = None

    def __post_init__(self) -> None:
        Position(self.mover, self.opponent, cube=self.cube)  # which refuses what cannot be


def choose_at(level: Level, evaluator: Evaluator, decision: Decision) -> dict[str, Any]:
    ranker = PlayRanker(evaluator, Stakes.needing(*decision.away) if decision.away else NO_MATCH)
    return {"result": choose(level, ranker, Board(decision.mover, decision.opponent), decision.dice).board}


def list_plays(question: Question) -> dict[str, Any]:
    return {"results": sorted(plays(Board(question.mover, question.opponent), question.dice))}


def decide_cube(question: CubeQuestion) -> dict[str, Any]:
    board = Board(question.mover, question.opponent)
    stakes = CubeStakes(question.away or MONEY, question.cube, question.owner)
    return {
        "double": stakes.may_double and choose_action("hard", board, stakes, answering=False) == "double",
        "take": choose_action("hard", board, stakes, answering=True) == "take",
    }


def summary_of(file: Path) -> dict[str, Any]:
    try:
        with file.open("rb") as opened:
            data = opened.read(2 * MAX_FILE_BYTES + 4)  # enough to be too long in UTF-16 too
        match, faults = read_mat(text_of(data))
    except MatFault as fault:
        return {"error": str(fault)}
    except OSError as fault:
        return {"error": fault.strerror}
    if faults:
        return {"error": str(faults[0])}
    events = [event for game in match.games for event in game.events]
    wins = [event for event in events if isinstance(event, GameWon)]
    return {
        "length": match.length,
        "games": len(match.games),
        "score": [sum(win.points for win in wins if win.seat == seat) for seat in (0, 1)],
        "rolls": sum(isinstance(event, OpeningRolled | Rolled) for event in events),
        "doubles": sum(isinstance(event, Doubled) for event in events),
    }
