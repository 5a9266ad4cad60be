"""Train okey's model: how soon an unseen tile comes, whether a discard is taken, and the chance of winning.

python -m training.okey [--hands 5000] [--rounds 2] [--processes 1]

The first is learnt from hands among medium bots. For the others, two
learners sit opposite each other, between two medium bots. In the first round they play by rough
prospects, and after it by the model so far. Each fit uses all hands, with temporal-difference targets.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random
from typing import NamedTuple

import numpy

from benchmarks.okey_bots import MOST_TURNS, Hand
from kahvehane_okey.bot import hard, levels, medium
from kahvehane_okey.bot.chances import ABOUT_TO_DRAW, DISCARD_LEFT, DISCARD_TAKEN
from kahvehane_okey.bot.feeding import feeding_features
from kahvehane_okey.bot.network import Ensemble
from kahvehane_okey.bot.situation import Situation
from kahvehane_okey.rules.deal import SEATS
from kahvehane_okey.rules.tiles import Tile, okey_of
from training.fitting import fit, predict, save
from training.okey_arrival import train_arrival

EXPLORATION = 0.05
TRACE = 0.7
"""The lambda of TD(lambda)."""
FITS = 3
ROUGH_GAIN_TO_TAKE = 3


class Step(NamedTuple):
    features: list[float]
    best: list[float] | None = None
    """If the learner explored: the features of what it would have chosen."""


class Experience(NamedTuple):
    """Of one learner in one hand."""

    steps: list[Step]
    feeding: list[tuple[list[float], bool]]
    has_won: bool


class Learner:
    def __init__(self, hand: Hand, seat: int, random: Random, has_model: bool) -> None:
        self._hand = hand
        self._seat = seat
        self._random = random
        self._has_model = has_model
        self.steps: list[Step] = []
        self.feeding: list[tuple[list[float], bool]] = []

    def takes(self, situation: Situation, offered: Tile) -> bool:
        if offered == okey_of(situation.indicator):
            return True
        if not hard.might_take(situation, offered):
            return False
        outlooks = hard.outlooks_of(situation._replace(tiles=(*situation.tiles, offered)))
        if self._has_model:
            is_taken = hard.takes(situation, offered)
        else:
            is_taken = outlooks.prospects(
                hard.candidates(outlooks)[0]
            ) > ROUGH_GAIN_TO_TAKE * outlooks.prospects(offered)
        if not is_taken:
            self.steps.append(Step(outlooks.without(offered).features + ABOUT_TO_DRAW))
        return is_taken

    def discards(self, situation: Situation) -> Tile:
        outlooks = hard.outlooks_of(situation)
        candidates = hard.candidates(outlooks)
        best = hard.discards(situation) if self._has_model else candidates[0]
        tile = self._random.choice(situation.tiles) if self._random.random() < EXPLORATION else best
        following = self._hand.seen_from((self._seat + 1) % SEATS)
        is_taken = {each: medium.takes(following, each) for each in {tile, best, *candidates[:3]}}
        self.feeding += [
            (feeding_features(situation, outlooks.unseen, each), is_taken[each]) for each in candidates[:3]
        ]

        def features(discard: Tile) -> list[float]:
            return outlooks.without(discard).features + (DISCARD_TAKEN if is_taken[discard] else DISCARD_LEFT)

        self.steps.append(Step(features(tile), None if tile == best else features(best)))
        return tile


def play(has_model: bool, number: int) -> list[Experience]:
    random = Random(f"training {number}")
    hand = Hand(random)
    learners = {seat: Learner(hand, seat, random, has_model) for seat in range(number % 2, SEATS, 2)}
    winner = None
    for turn in range(MOST_TURNS):
        seat = turn % SEATS
        strategy = learners.get(seat) or levels.LEVELS["medium"]
        if turn:
            hand.draw(seat, strategy)
        hand.discard(seat, strategy)
        if hand.won_by(seat):
            winner = seat
        if winner is not None or not hand.pile:
            break
    return [Experience(each.steps, each.feeding, seat == winner) for seat, each in learners.items()]


def targets_for(experiences: list[Experience], ensemble: Ensemble | None) -> list[float]:
    """Each step's target mixes the next step's value with its target. What follows exploring is left out."""
    steps = [step for each in experiences for step in each.steps]
    log_odds = (
        predict(ensemble, [step.best or step.features for step in steps])
        if ensemble
        else numpy.zeros(len(steps))
    )
    values = list(1 / (1 + numpy.exp(-log_odds)))
    targets = []
    for experience in reversed(experiences):
        target = float(experience.has_won)
        for step in reversed(experience.steps):
            targets.append(target)
            value = values.pop()
            if ensemble:
                target = value if step.best else (1 - TRACE) * value + TRACE * target
    return targets[::-1]


def train(experiences: list[Experience]) -> dict[str, Ensemble]:
    features = [step.features for each in experiences for step in each.steps]
    hands = [number // 2 for number, each in enumerate(experiences) for _ in each.steps]
    winning = None
    for _ in range(FITS):
        winning = fit(features, targets_for(experiences, winning), hands, is_chance=True, units=10, epochs=12)
    offered, were_taken = zip(*(row for each in experiences for row in each.feeding), strict=True)
    feeding = fit(offered, were_taken, [0] * len(offered), is_chance=True, units=10, members=1, epochs=12)
    return {"winning": winning, "feeding": feeding}


def main() -> None:
    parser = argparse.ArgumentParser(description="Train okey's model by self-play.")
    parser.add_argument("--hands", type=int, default=5000, help="in each round")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--processes", type=int, default=1)
    options = parser.parse_args()
    arrival = train_arrival(options.hands // 2)
    save("okey", {"arrival": arrival})
    experiences = []
    for round_ in range(options.rounds):
        numbers = range(round_ * options.hands, (round_ + 1) * options.hands)
        with ProcessPoolExecutor(options.processes) as pool:  # new processes read the new model
            for hand in pool.map(partial(play, round_ > 0), numbers, chunksize=50):
                experiences += hand
        save("okey", {"arrival": arrival} | train(experiences))
        print(f"round {round_ + 1}: {sum(len(each.steps) for each in experiences)} steps")


if __name__ == "__main__":
    main()
