"""How strong a bot of 101 is: whole hands, refereed by the rules, beside three bots of another level.

python -m benchmarks.yuzbir_bots [--level hard] [--against medium] [--hands 4000] [--seed 1] [--processes 1]
"""

import argparse
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial, reduce
from random import Random
from typing import NamedTuple

from kahvehane.table.game import Act, Luck, Rest
from kahvehane_okey.bot.yuzbir.turn import LEVELS, choose
from kahvehane_okey.rules.deal import SEATS
from kahvehane_okey.rules.options import OkeySettings
from kahvehane_okey.rules.yuzbir import YUZBIR
from kahvehane_okey.rules.yuzbir.events import HandScored

Z_95 = 1.96


class Result(NamedTuple):
    """`seat` is the measured bot's, and `seconds` the CPU time of each of its decisions."""

    hand: HandScored
    seat: int
    seconds: list[float]

    @property
    def own(self) -> int:
        return self.hand.scores[self.seat].points

    @property
    def others(self) -> float:
        return (sum(score.points for score in self.hand.scores) - self.own) / (SEATS - 1)


def play(level: str, against: str, seed: int, number: int) -> Result:
    """Each deal is played four times, with the measured bot in each seat."""
    deal, own_seat = divmod(number, SEATS)
    shuffle = Random(f"{seed} {deal}")
    state = YUZBIR.start(YUZBIR.setup({}, OkeySettings(), None))
    events = YUZBIR.begin(state)
    seconds = []
    while True:
        state = reduce(YUZBIR.evolve, events, state)
        match YUZBIR.needs(state):
            case Luck(bounds=bounds):
                events = YUZBIR.receive(state, [shuffle.randrange(bound) for bound in bounds])
            case Rest():
                events = YUZBIR.begin(state)
            case Act(seat):
                began = time.process_time()
                command = choose(LEVELS[level if seat == own_seat else against], YUZBIR.view(state, seat), 0)
                if seat == own_seat:
                    seconds.append(time.process_time() - began)
                events = YUZBIR.decide(state, seat, command)  # type: ignore[assignment]
            case _:
                return Result(state.felt.sheet[0], own_seat, seconds)


def report(results: list[Result]) -> None:
    leads = [result.others - result.own for result in results]
    by_deal = [statistics.fmean(leads[start : start + SEATS]) for start in range(0, len(leads), SEATS)]
    lead = statistics.fmean(by_deal)
    reach = Z_95 * statistics.stdev(by_deal) / len(by_deal) ** 0.5
    own = statistics.fmean(result.own for result in results)
    unopened = statistics.fmean(result.hand.scores[result.seat].basis == "unopened" for result in results)
    finished = statistics.fmean(result.hand.finisher == result.seat for result in results)
    seconds = sorted(each for result in results for each in result.seconds)
    print(f"points   {own:.1f} a hand, and the others {own + lead:.1f}")
    print(f"lead     {lead:.1f} (95% interval {lead - reach:.1f} to {lead + reach:.1f})")
    print(f"hands    finished {finished:.1%}, caught unopened {unopened:.1%}")
    print(
        f"CPU      p99 {1000 * seconds[int(0.99 * len(seconds))]:.1f} ms, worst {1000 * seconds[-1]:.1f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="One bot of 101 beside three of another level.")
    parser.add_argument("--level", choices=LEVELS, default="hard")
    parser.add_argument("--against", choices=LEVELS, default="medium")
    parser.add_argument("--hands", type=int, default=4000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--processes", type=int, default=1)
    options = parser.parse_args()
    if options.hands < 2 * SEATS or options.hands % SEATS or options.processes < 1:
        parser.error("--hands must be a multiple of 4, from 8, and --processes at least 1")
    print(f"{options.level} beside three {options.against}, {options.hands} hands, seed {options.seed}")
    one_hand = partial(play, options.level, options.against, options.seed)
    with ProcessPoolExecutor(options.processes) as pool:
        report(list(pool.map(one_hand, range(options.hands), chunksize=20)))


if __name__ == "__main__":
    main()
