"""How strong an okey bot is: whole hands against three medium bots, each seeing only what its seat may.

python -m benchmarks.okey_bots [--level hard] [--hands 8000] [--seed 1] [--processes 1]
"""

import argparse
import math
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random
from typing import NamedTuple

from kahvehane_okey.bot.levels import LEVELS, Strategy, discards, takes
from kahvehane_okey.bot.situation import Situation
from kahvehane_okey.rules.deal import SEATS, SHUFFLE_BOUNDS, deal
from kahvehane_okey.rules.solver import wins_by_groups, wins_by_pairs
from kahvehane_okey.rules.tiles import Tile

MOST_TURNS = 400
Z_95 = 1.96


class Hand:
    """Seat 0 starts."""

    def __init__(self, shuffle: Random) -> None:
        dealt = deal([shuffle.randrange(bound) for bound in SHUFFLE_BOUNDS], starter=0)
        self.indicator = dealt.indicator
        self.racks = [list(rack) for rack in dealt.racks]
        self.pile = list(dealt.pile)
        self.discarded: list[list[Tile]] = [[] for _ in range(SEATS)]
        self.took: list[list[Tile]] = [[] for _ in range(SEATS)]

    def seen_from(self, seat: int) -> Situation:
        following = (seat + 1) % SEATS
        return Situation(
            self.indicator,
            tuple(self.racks[seat]),
            discards=tuple(tile for tiles in self.discarded for tile in tiles),
            taken=tuple(tile for other in range(SEATS) if other != seat for tile in self.took[other]),
            next_took=tuple(self.took[following]),
            next_discarded=tuple(self.discarded[following]),
            pile=len(self.pile),
            left_discarded=tuple(self.discarded[seat - 1]),
            next_passed=tuple(self.discarded[seat]),
        )

    def draw(self, seat: int, strategy: Strategy) -> None:
        offered = self.discarded[seat - 1].pop()
        if takes(strategy, self.seen_from(seat), offered):
            self.racks[seat].append(offered)
            self.took[seat].append(offered)
        else:
            self.discarded[seat - 1].append(offered)
            self.racks[seat].append(self.pile.pop(0))

    def discard(self, seat: int, strategy: Strategy) -> None:
        tile = discards(strategy, self.seen_from(seat))
        self.racks[seat].remove(tile)
        self.discarded[seat].append(tile)
        if tile in self.took[seat]:
            self.took[seat].remove(tile)

    def won_by(self, seat: int) -> bool:
        rack = tuple(self.racks[seat])
        return wins_by_pairs(self.indicator, rack) or wins_by_groups(self.indicator, rack)


class Result(NamedTuple):
    won: bool | None
    """None if the hand was drawn."""
    turns: int
    seconds: list[float]
    """The CPU time of each of the measured bot's turns."""


def play(strategy: Strategy, seed: int, number: int) -> Result:
    hand, own_seat = Hand(Random(f"{seed} {number}")), number % SEATS
    won = None
    seconds = []
    for turn in range(MOST_TURNS):
        seat = turn % SEATS
        playing = strategy if seat == own_seat else LEVELS["medium"]
        began = time.process_time()
        if turn:
            hand.draw(seat, playing)
        hand.discard(seat, playing)
        if seat == own_seat:
            seconds.append(time.process_time() - began)
        if hand.won_by(seat):
            won = seat == own_seat
        if won is not None or not hand.pile:
            break
    return Result(won, turn + 1, seconds)


def wilson_interval(wins: int, trials: int) -> tuple[float, float]:
    middle = wins + Z_95**2 / 2
    reach = Z_95 * math.sqrt(wins * (trials - wins) / trials + Z_95**2 / 4)
    return (middle - reach) / (trials + Z_95**2), (middle + reach) / (trials + Z_95**2)


def report(results: list[Result]) -> None:
    decided = [result.won for result in results if result.won is not None]
    if decided:
        wins = sum(decided)
        low, high = wilson_interval(wins, len(decided))
        share = f"{wins / len(decided):.1%} (95% interval {low:.1%} to {high:.1%})"
        print(f"won      {wins} of {len(decided)} decided hands: {share}")
    drawn = len(results) - len(decided)
    print(f"drawn    {drawn} hands: {drawn / len(results):.1%}")
    print(f"longest  {max(result.turns for result in results)} turns")
    if seconds := sorted(each for result in results for each in result.seconds):
        mean, p99 = 1000 * sum(seconds) / len(seconds), 1000 * seconds[int(0.99 * len(seconds))]
        print(f"CPU      {mean:.2f} ms a turn, and {p99:.1f} ms at p99")


def main() -> None:
    parser = argparse.ArgumentParser(description="One okey bot against three medium ones.")
    parser.add_argument("--level", choices=LEVELS, default="hard")
    parser.add_argument("--hands", type=int, default=8000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--processes", type=int, default=1)
    options = parser.parse_args()
    if options.hands < 1 or options.processes < 1:
        parser.error("--hands and --processes must be at least 1")
    print(f"{options.level} against three medium, {options.hands} hands, seed {options.seed}")
    one_hand = partial(play, LEVELS[options.level], options.seed)
    if options.processes == 1:
        report([one_hand(number) for number in range(options.hands)])
    else:
        with ProcessPoolExecutor(options.processes) as pool:
            report(list(pool.map(one_hand, range(options.hands), chunksize=50)))


if __name__ == "__main__":
    main()
