"""Whether the coach of 101 is right: each bot plays every deal twice, without its advice and with it.

python -m benchmarks.yuzbir_advice [--deals 640] [--seed 1] [--levels easy medium hard] [--options JSON]

The other three are orta. The advice is taken only at decisions that the review flags. Training's seeds all
begin with "training", so it has seen none of these deals.
"""

import argparse
import json
import statistics
import time
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from benchmarks.yuzbir_bots import Z_95
from benchmarks.yuzbir_hands import discard, play_as, play_hand
from kahvehane.table.events import Event
from kahvehane_okey.bot.judging import Decision
from kahvehane_okey.bot.yuzbir.advice import advise, review_decisions
from kahvehane_okey.bot.yuzbir.moves import Move, mover_of
from kahvehane_okey.bot.yuzbir.plans import plans_of
from kahvehane_okey.bot.yuzbir.turn import LEVELS
from kahvehane_okey.rules.advice import Advice, Mistake, ReviewedDecision
from kahvehane_okey.rules.deal import SEATS
from kahvehane_okey.rules.events import Drew, Took
from kahvehane_okey.rules.yuzbir import Sight101
from kahvehane_okey.rules.yuzbir.events import TileDiscarded, TileReturned


class ReviewedBot:
    def __init__(self, level: str, takes_advice: bool) -> None:
        self.reviews: list[ReviewedDecision] = []
        self.seconds = 0.0
        self._level = level
        self._takes_advice = takes_advice

    def __call__(self, sight: Sight101) -> Sequence[Event]:
        played = play_as(self._level, sight)
        if isinstance(played[-1], TileReturned):  # it was advised to take, and cannot see what for
            return best_play(sight, (), advise(sight))
        if not isinstance(played[-1], Drew | Took | TileDiscarded):
            return played
        began = time.process_time()
        [review] = review_decisions([Decision(0, 0, mover_of(sight), sight, tuple(played))])
        self.seconds += time.process_time() - began
        self.reviews.append(review)
        if review.mistake and self._takes_advice:
            return best_play(sight, played, review.mistake.advice)
        return played


def best_play(sight: Sight101, played: Sequence[Event], advice: Advice) -> list[Event]:
    best = advice.options[0]
    if not sight.felt.drawn:
        return [Took(mover_of(sight), best.tile) if best.action == "take" else Drew(mover_of(sight))]
    plan = plans_of(sight, [event for event in played if isinstance(event, Move)])[best.plan]
    return [*plan.moves, *([discard(sight, best.tile)] if best.tile else [])]


class Result(NamedTuple):
    points: int
    """With partners, the team's."""
    advised_points: int
    unadvised: ReviewedBot

    @property
    def mistakes(self) -> list[Mistake]:
        return [each.mistake for each in self.unadvised.reviews if each.mistake]

    @property
    def cost(self) -> float:
        return sum(each.advice.options[each.played].loss for each in self.mistakes)


def play(level: str, seed: int, deal: int, options: dict[str, Any]) -> Result:
    seat = deal % SEATS

    def points_of(bot: ReviewedBot) -> int:
        players = [bot if each == seat else partial(play_as, "medium") for each in range(SEATS)]
        return play_hand(f"advice {seed} {deal}", players, options).totals[seat]

    unadvised = ReviewedBot(level, takes_advice=False)
    points = points_of(unadvised)
    is_flagged = any(each.mistake for each in unadvised.reviews)
    return Result(
        points, points_of(ReviewedBot(level, takes_advice=True)) if is_flagged else points, unadvised
    )


def interval(values: Sequence[float]) -> str:
    mean = statistics.fmean(values)
    reach = Z_95 * statistics.stdev(values) / len(values) ** 0.5
    return f"{mean:.1f} ({mean - reach:.1f} to {mean + reach:.1f})"


def report(level: str, results: list[Result]) -> None:
    reasons = Counter(mistake.reason for each in results for mistake in each.mistakes)
    reviews = [each.unadvised.reviews for each in results if each.unadvised.reviews]
    seconds = [each.unadvised.seconds for each in results]
    print(level)
    print(f"  points   {interval([each.points for each in results])}")
    print(f"  saved    {interval([each.points - each.advised_points for each in results])}")
    print(f"  cost     {interval([each.cost for each in results])}")
    print(f"  flagged  {reasons.total() / sum(map(len, reviews)):.1%} of decisions")
    print(f"  reasons  {dict(reasons.most_common())}")
    print(f"  deal     {interval([each[0].best_value for each in reviews])}")
    print(f"  CPU      {statistics.fmean(seconds):.2f} s to review a seat's hand, worst {max(seconds):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description="What the advice of 101's coach saves each bot.")
    parser.add_argument("--deals", type=int, default=640)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--levels", choices=LEVELS, nargs="+", default=list(LEVELS))
    parser.add_argument("--options", type=json.loads, default={}, help="the table's, as JSON")
    chosen = parser.parse_args()
    if chosen.deals < 2:
        parser.error("--deals must be at least 2")
    print(f"{chosen.deals} deals, seed {chosen.seed}. Points a hand, with 95% intervals.")
    costs = {}
    for level in chosen.levels:
        results = [play(level, chosen.seed, deal, chosen.options) for deal in range(chosen.deals)]
        report(level, results)
        costs[level] = [each.cost for each in results]
    for one, other in pairwise(costs):
        gaps = [high - low for high, low in zip(costs[one], costs[other], strict=True)]
        print(f"cost of {one} above {other}: {interval(gaps)}")


if __name__ == "__main__":
    main()
