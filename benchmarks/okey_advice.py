"""Whether okey's advice is right: a level plays each deal twice, alone and taking the advice.

python -m benchmarks.okey_advice [--level medium] [--hands 2000] [--seed 11] [--processes 1]

The advice is taken only where a review would flag the level's own choice. The others are medium bots.
"""

import argparse
import statistics
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import NamedTuple

from benchmarks.okey_bots import Z_95, play
from kahvehane_okey.bot.advice import index_of, options_in
from kahvehane_okey.bot.levels import LEVELS, Strategy
from kahvehane_okey.bot.situation import Situation
from kahvehane_okey.rules.advice import Option
from kahvehane_okey.rules.tiles import Tile


class Advised:
    """A level that takes the advice, and notes what each of its own choices would have lost."""

    def __init__(self, own: Strategy) -> None:
        self._own = own
        self.losses: list[float] = []

    def takes(self, situation: Situation, offered: Tile) -> bool:
        options = options_in(situation, offered)
        own = index_of(options, "take" if self._own.takes(situation, offered) else "draw")
        return self._choose(options, own).action == "take"

    def discards(self, situation: Situation) -> Tile:
        options = options_in(situation, None)
        return self._choose(options, index_of(options, "discard", self._own.discards(situation))).tile

    def _choose(self, options: list[Option], own: int) -> Option:
        if options[own].is_right:
            return options[own]
        self.losses.append(options[own].loss)
        return options[0]


class Pair(NamedTuple):
    won_alone: bool
    won_advised: bool
    losses: list[float]


def play_twice(level: str, seed: int, number: int) -> Pair:
    """With nothing flagged, the two are the same hand."""
    advised = Advised(LEVELS[level])
    won_advised = bool(play(advised, seed, number).won)
    won_alone = bool(play(LEVELS[level], seed, number).won) if advised.losses else won_advised
    return Pair(won_alone, won_advised, advised.losses)


def with_interval(values: list[float]) -> str:
    """In points of percentage."""
    mean = 100 * statistics.fmean(values)
    reach = 100 * Z_95 * statistics.stdev(values) / len(values) ** 0.5
    return f"{mean:.1f} (95% interval {mean - reach:.1f} to {mean + reach:.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description="One okey bot with and without the coach's advice.")
    parser.add_argument("--level", choices=LEVELS, default="medium")
    parser.add_argument("--hands", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=11)
    parser.add_argument("--processes", type=int, default=1)
    options = parser.parse_args()
    if options.hands < 2 or options.processes < 1:
        parser.error("--hands must be at least 2, and --processes at least 1")
    with ProcessPoolExecutor(options.processes) as pool:
        pairs = list(
            pool.map(partial(play_twice, options.level, options.seed), range(options.hands), chunksize=25)
        )
    alone = statistics.fmean(pair.won_alone for pair in pairs)
    advised = statistics.fmean(pair.won_advised for pair in pairs)
    print(f"{options.level}, {options.hands} hands, seed {options.seed}")
    print(f"won      {alone:.1%} alone, and {advised:.1%} with the advice")
    print(f"gain     {with_interval([pair.won_advised - pair.won_alone for pair in pairs])}")
    print(f"flagged  {statistics.fmean(len(pair.losses) for pair in pairs):.2f} decisions a hand")
    print(f"cost     {with_interval([sum(pair.losses) for pair in pairs])} a hand, as the review has it")


if __name__ == "__main__":
    main()
