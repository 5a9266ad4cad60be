"""The questions that analysts' commands read, and their answers."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from kahvehane.table.events import Level
from kahvehane_tavla.bot.evaluator import Evaluator
from kahvehane_tavla.bot.levels import choose
from kahvehane_tavla.bot.search import PlayRanker
from kahvehane_tavla.bot.stakes import NO_MATCH, Stakes
from kahvehane_tavla.rules import Board, plays
from kahvehane_tavla.rules.board import BAR, CHECKERS

Die = Annotated[int, Meta(ge=1, le=6)]
Points = Annotated[int, Meta(ge=1, le=25)]
Counts = Annotated[tuple[Annotated[int, Meta(ge=0)], ...], Meta(min_length=BAR, max_length=BAR)]


class Question(Struct, frozen=True):
    mover: Counts
    opponent: Counts
    dice: tuple[Die, Die]

    def __post_init__(self) -> None:
        for name, side in (("mover", self.mover), ("opponent", self.opponent)):
            if sum(side) > CHECKERS:
                raise ValueError(f"the {name} has {sum(side)} checkers, and a side has at most {CHECKERS}")
        for point in range(1, BAR):
            if self.mover[point - 1] and self.opponent[24 - point]:
                raise ValueError(f"both sides have checkers on the mover's point {point}")


class Decision(Question, frozen=True):
    away: tuple[Points, Points] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, side in (("mover", self.mover), ("opponent", self.opponent)):
            if not any(side):
                raise ValueError(f"the {name} has no checker left, so the game is over")


def choose_at(level: Level, evaluator: Evaluator, decision: Decision) -> dict[str, Any]:
    ranker = PlayRanker(evaluator, Stakes.needing(*decision.away) if decision.away else NO_MATCH)
    return {"result": choose(level, ranker, Board(decision.mover, decision.opponent), decision.dice).board}


def list_plays(question: Question) -> dict[str, Any]:
    return {"results": sorted(plays(Board(question.mover, question.opponent), question.dice))}
