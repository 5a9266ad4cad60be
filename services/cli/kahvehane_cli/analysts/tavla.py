from typing import Annotated, Any

from msgspec import Meta, Struct

from kahvehane_tavla.rules import Board, plays
from kahvehane_tavla.rules.board import BAR, CHECKERS

Die = Annotated[int, Meta(ge=1, le=6)]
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


def list_plays(question: Question) -> dict[str, Any]:
    return {"results": sorted(plays(Board(question.mover, question.opponent), question.dice))}
