"""Trains the estimate of 101's coach by self-play, and writes bot/models/yuzbir.json. It needs scikit-learn.

python -m training.yuzbir [--hands 300 600 1800]

In each round, learners play that many hands beside bots of all levels, under all house rules. The networks
are then fitted to every round so far. A position's target is the best value at the seat's next decision,
and a share of how that turned out, so a learner can try poor moves without spoiling the targets.
"""

import argparse
import time
from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any, NamedTuple, get_args

import numpy

from benchmarks.yuzbir_hands import discard, play_as, play_hand
from kahvehane.table.events import Event
from kahvehane_okey.bot.network import Ensemble
from kahvehane_okey.bot.yuzbir.choices import Choice, discarding, drawing, plans_after_taking
from kahvehane_okey.bot.yuzbir.estimate import Stage, penalties_so_far
from kahvehane_okey.bot.yuzbir.moves import mover_of
from kahvehane_okey.bot.yuzbir.plans import TableMoves, plans_of
from kahvehane_okey.rules.deal import SEATS
from kahvehane_okey.rules.events import Drew, Took
from kahvehane_okey.rules.yuzbir import Sight101
from kahvehane_okey.rules.yuzbir.felt import Felt101
from training.fitting import MEMBERS, fit, predict, save

STAGES = get_args(Stage)
SEATINGS = ["learner"] * 4 + ["easy", "medium", "medium", "hard"]
EXPLORING = 0.15
KEPT = 5  # of a decision's choices, the best few are stored
LAMBDA = 0.4
FURTHEST = 200  # from its base: early networks give wild values to positions unlike any they have seen
Model = dict[str, Ensemble]


class Step(NamedTuple):
    """One decision of a learner. The choice that it made is the first."""

    bases: list[float]
    costs: list[float]
    """The penalties to expect from each choice."""
    stages: list[Stage | None]
    features: list[numpy.ndarray]


class Episode(NamedTuple):
    hand: int
    steps: list[Step]
    score: int
    """Without the penalties for discards."""


class Learner:
    def __init__(self, model: Model, chance: Random) -> None:
        self.steps: list[Step] = []
        self.feeding: list[Sequence[float]] = []
        self._model = model
        self._chance = chance

    def __call__(self, sight: Sight101) -> list[Event]:
        seat = mover_of(sight)
        if sight.felt.drawn:
            plans = plans_of(sight)
            return self._turn(sight, plans, self._choose(discarding(plans)))
        plans = plans_after_taking(sight)
        choice = self._choose([drawing(sight, is_exact_if_last=False), *discarding(plans)])
        if choice.option.action == "draw":
            return [Drew(seat)]
        return [Took(seat, sight.felt.offered), *self._turn(sight, plans, choice)]

    def _turn(self, sight: Sight101, plans: list[TableMoves], choice: Choice) -> list[Event]:
        self.feeding.append(choice.feeding)
        tile = choice.option.tile
        return [*plans[choice.option.plan].moves, *([discard(sight, tile)] if tile else [])]

    def _choose(self, choices: list[Choice]) -> Choice:
        costs = [each.option.penalty + self._cost_of_feeding(each) for each in choices]
        bases, stages, features = zip(*(each.estimate for each in choices), strict=True)
        order = numpy.argsort(Rows(bases, stages, features).values(self._model) + costs).tolist()
        chosen = self._explore(choices, order) if self._chance.random() < EXPLORING else order[0]
        kept = list(dict.fromkeys([chosen, *order[: KEPT if self._model else None]]))
        self.steps.append(
            Step(
                [bases[n] for n in kept],
                [costs[n] for n in kept],
                [stages[n] for n in kept],
                [numpy.array(features[n], dtype=numpy.float32) for n in kept],
            )
        )
        return choices[chosen]

    def _explore(self, choices: list[Choice], order: list[int]) -> int:
        """Any plan or the draw, and then its best discard or any."""
        kinds = [(each.option.action, each.option.plan) for each in choices]
        kind = self._chance.choice(sorted(set(kinds)))
        of_kind = [n for n in order if kinds[n] == kind]
        return of_kind[0] if kind != kinds[order[0]] else self._chance.choice(of_kind)

    def _cost_of_feeding(self, choice: Choice) -> float:
        if not (choice.fed_penalty and self._model):
            return 0
        return choice.fed_penalty / (1 + numpy.exp(-predict(self._model["feeds"], [choice.feeding])[0]))


class Rows:
    """Many estimates, sorted by stage so that numpy can value them."""

    def __init__(
        self, bases: Sequence[float], stages: Sequence[Stage | None], features: Sequence[Any]
    ) -> None:
        self.bases = numpy.array(bases, dtype=float)
        self.places = {stage: numpy.flatnonzero([each == stage for each in stages]) for stage in STAGES}
        self.features = {stage: numpy.array([features[n] for n in self.places[stage]]) for stage in STAGES}

    def values(self, model: Model) -> numpy.ndarray:
        values = self.bases.copy()
        for stage, places in self.places.items():
            if stage in model and len(places):
                values[places] += predict(model[stage], self.features[stage]).clip(-FURTHEST, FURTHEST)
        return values


class Experience:
    def __init__(self) -> None:
        self.hands = 0
        self._episodes: list[Episode] = []
        self._discards: list[tuple[Sequence[float], bool, int]] = []

    def play(self, model: Model) -> None:
        chance = Random(f"training seats {self.hands}")
        levels = ["learner", *chance.choices(SEATINGS, k=SEATS - 1)]
        players = [Learner(model, chance) if each == "learner" else partial(play_as, each) for each in levels]
        felt = play_hand(f"training {self.hands}", players, house_rules(chance))
        for seat, player in enumerate(players):
            if isinstance(player, Learner) and player.steps:
                self._note(felt, seat, player)
        self.hands += 1

    def _note(self, felt: Felt101, seat: int, learner: Learner) -> None:
        score = 0
        if felt.sheet:
            score = felt.sheet[0].scores[seat].points - penalties_so_far(Sight101(felt, seat, ()))
        self._episodes.append(Episode(self.hands, learner.steps, score))
        for features, thrown in zip(learner.feeding, felt.discards[seat], strict=False):
            if features:
                self._discards.append((features, thrown.taken, self.hands))

    def fitted(self, model: Model, passes: int, epochs: int) -> Model:
        """Each pass carries what is known about the end of a hand further towards its start."""
        steps = [step for episode in self._episodes for step in episode.steps]
        bases, costs, stages, features = (
            [each for one in field for each in one] for field in zip(*steps, strict=True)
        )
        rows = Rows(bases, stages, features)
        starts = numpy.cumsum([0, *(len(step.bases) for step in steps[:-1])])
        hands = numpy.zeros(len(bases), dtype=int)
        hands[starts] = [episode.hand for episode in self._episodes for _ in episode.steps]
        model = model | {"feeds": fit(*zip(*self._discards, strict=True), is_chance=True, units=6, members=1)}
        for remaining in reversed(range(passes)):
            values = rows.values(model)
            targets = numpy.zeros(len(bases))
            targets[starts] = self._targets(values[starts], numpy.minimum.reduceat(values + costs, starts))
            for stage, places in rows.places.items():
                is_chosen = numpy.isin(places, starts)
                chosen = places[is_chosen]
                model[stage] = fit(
                    rows.features[stage][is_chosen],
                    (targets - rows.bases)[chosen],
                    hands[chosen],
                    is_chance=False,
                    members=1 if remaining else MEMBERS,
                    epochs=epochs,
                )
        errors = (targets - rows.values(model))[starts]
        print(f"{self.hands} hands, {len(steps)} decisions, root mean square error {errors.std():.1f}")
        return model

    def _targets(self, chosen: numpy.ndarray, best: numpy.ndarray) -> list[float]:
        """The arguments have a value for each step, in order."""
        targets = [0.0] * len(chosen)
        at = len(chosen)
        for episode in reversed(self._episodes):
            target = episode.score
            for _ in episode.steps:
                at -= 1
                targets[at] = target
                target = best[at] + LAMBDA * (target - chosen[at])
        return targets


def house_rules(chance: Random) -> dict[str, Any]:
    return {
        "katlamali": chance.random() < 0.15,
        "partners": chance.random() < 0.2,
        "fed_penalty": chance.random() < 0.15,
        "threshold": chance.choices([51, 81, 101, 121], [1, 1, 12, 1])[0],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the estimate of 101's coach.")
    parser.add_argument("--hands", type=int, nargs="+", default=[300, 600, 1800], help="in each round")
    rounds = parser.parse_args().hands
    experience = Experience()
    model: Model = {}
    for number, hands in enumerate(rounds, 1):
        for _ in range(hands):
            experience.play(model)
        print(f"played until {time.process_time():.0f} s of CPU")
        model = experience.fitted(model, passes=5, epochs=90 if number == len(rounds) else 30)
    save("yuzbir", model)
    print(f"{time.process_time():.0f} s of CPU")


if __name__ == "__main__":
    main()
