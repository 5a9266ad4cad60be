"""How soon an unseen tile of okey comes to a player, by a draw or from the left, against the average tile."""

from collections.abc import Iterator
from random import Random

import numpy

from benchmarks.okey_bots import MOST_TURNS, Hand
from kahvehane_okey.bot.levels import LEVELS
from kahvehane_okey.bot.neighbours import faces_in
from kahvehane_okey.bot.network import Ensemble
from kahvehane_okey.bot.unseen import Unseen
from kahvehane_okey.rules.deal import SEATS
from training.fitting import fit

TURNS_AHEAD = 3
SHARE_OF_ROWS = 0.2


def train_arrival(hands: int) -> Ensemble:
    features, arrivals = zip(*(row for number in range(hands) for row in _rows_of(number)), strict=True)
    targets = numpy.divide(arrivals, numpy.mean(arrivals))
    return fit(features, targets, [0] * len(targets), is_chance=False, units=8, members=1, epochs=12)


def _rows_of(number: int) -> Iterator[tuple[list[float], float]]:
    """A face's features, and how often a copy of it comes in a turn, times the count of unseen tiles."""
    random = Random(f"arrival {number}")
    hand = Hand(random)
    moments = []
    discarded = []
    for turn in range(MOST_TURNS):
        seat = turn % SEATS
        if turn:
            hand.draw(seat, LEVELS["medium"])
        moments.append(
            (Unseen(hand.seen_from(seat)), [faces_in(hand.indicator, (each,)) for each in hand.pile])
        )
        hand.discard(seat, LEVELS["medium"])
        discarded.append(faces_in(hand.indicator, (hand.discarded[seat][-1],)))
        if hand.won_by(seat) or not hand.pile:
            break
    for turn, (unseen, pile) in enumerate(moments):
        from_left = discarded[turn + SEATS - 1 :: SEATS][:TURNS_AHEAD]
        for bit, features in unseen.arrival_features().items() if from_left and pile else ():
            if random.random() < SHARE_OF_ROWS:
                comes = pile.count(bit) / len(pile) + from_left.count(bit) / len(from_left)
                yield features, comes / unseen.copies[bit] * sum(unseen.copies.values())
