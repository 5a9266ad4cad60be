"""The questions that analysts' commands read, and their answers."""

from collections import Counter
from typing import Any, ClassVar

from msgspec import Struct

from kahvehane.table.events import Level
from kahvehane_okey.bot import levels
from kahvehane_okey.bot.situation import Situation
from kahvehane_okey.rules import solver
from kahvehane_okey.rules.tiles import FACES, HAND, ORDER, Tile, Tiles, without


class Hand(Struct, frozen=True):
    indicator: Tile
    tiles: Tiles
    size: ClassVar[int] = HAND

    def __post_init__(self) -> None:
        if self.indicator not in FACES:
            raise ValueError(
                f"the indicator cannot be {self.indicator!r}: it is a numbered tile, such as 'r7'"
            )
        self._require_possible(self.tiles)
        if len(self.tiles) not in (self.size, self.size + 1):
            raise ValueError(f"a hand has {self.size} or {self.size + 1} tiles, not {len(self.tiles)}")

    def _require_possible(self, tiles: Tiles) -> None:
        for tile, copies in Counter((self.indicator, *tiles)).items():
            if tile not in ORDER:
                raise ValueError(f"{tile!r} is no tile: write r, k, b or y with 1 to 13, or f")
            if copies > 2:
                counted = ", counting the indicator" if tile == self.indicator else ""
                raise ValueError(f"there are {copies} copies of {tile!r}{counted}, and a set has only 2")


class Choice(Hand, frozen=True):
    discards: Tiles = ()
    offered: Tile | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_possible(self.tiles + self.discards)
        if len(self.tiles) == HAND:
            if self.offered is None:
                raise ValueError(f"with {HAND} tiles, `offered` must name the discard that can be taken")
            self._require_possible((*self.tiles, *self.other_discards, self.offered))

    @property
    def other_discards(self) -> Tiles:
        """The tile on offer lies face up too, so it may have been listed among them."""
        if len(self.tiles) == HAND and self.offered in self.discards:
            return without(self.discards, self.offered)
        return self.discards


def check_hand(hand: Hand) -> dict[str, Any]:
    indicator = hand.indicator
    tiles = hand.tiles
    is_complete = len(hand.tiles) == HAND
    return {
        "wins_by_groups": solver.wins_by_groups(indicator, tiles) if is_complete else None,
        "wins_by_pairs": solver.wins_by_pairs(indicator, tiles) if is_complete else None,
        "max_grouped": sum(map(len, solver.in_groups(indicator, tiles))),
        "max_pairs": len(solver.in_pairs(indicator, tiles)),
        "finishing_discards": None if is_complete else list(solver.finishing_discards(indicator, tiles)),
    }


def choose_at(level: Level, choice: Choice) -> dict[str, Any]:
    situation = Situation(choice.indicator, choice.tiles, choice.other_discards)
    if len(choice.tiles) == HAND and choice.offered:
        return {"take": levels.takes(levels.LEVELS[level], situation, choice.offered)}
    return {"discard": levels.discards(levels.LEVELS[level], situation)}
