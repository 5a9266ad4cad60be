"""What okey's and 101's reviews share: ranking options against their noise, and summing up a hand."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, pairwise
from statistics import fmean, stdev
from typing import Any, NamedTuple

from msgspec.structs import replace

from kahvehane.table.events import Event
from kahvehane_okey.rules.advice import (
    Advice,
    Mistake,
    Option,
    Reason,
    Review,
    ReviewedDecision,
    ReviewedHand,
    SeatInHand,
    Size,
)
from kahvehane_okey.rules.deal import SEATS

DEVIATIONS = 2
"""A gap is noise unless it is this many times the spread of its estimates."""


class Scale(NamedTuple):
    """The measure of a game's values."""

    sign: int
    """1 if more is better, and else -1."""
    average_deal: float
    slip: float
    mistake: float
    blunder: float
    """The least loss of each size."""
    least_noise: float = 0
    """Of a gap that is not exact. The networks share their features, and so can agree on an error."""

    def size_of(self, loss: float) -> Size:
        return "blunder" if loss >= self.blunder else "mistake" if loss >= self.mistake else "slip"


class Decision(NamedTuple):
    """A choice that was made. `sight` is all that its seat could see."""

    hand: int
    turn: int
    seat: int
    sight: Any
    played: tuple[Event, ...]
    """The draw or the take; or in order, all that was put down."""
    is_own: bool = True
    was_taken: bool = False


def ranked(estimates: Iterable[tuple[Option, Sequence[float]]], scale: Scale) -> list[Option]:
    """Each option comes with every network's value of it. This fills in `value`, `loss` and `is_right`."""
    best_first = sorted(estimates, key=lambda each: -scale.sign * fmean(each[1]))
    best = best_first[0][1]
    options = []
    for option, values in best_first:
        gaps = [scale.sign * (high - low) for high, low in zip(best, values, strict=True)]
        loss = fmean(gaps)
        spread = stdev(gaps)
        noise = max(DEVIATIONS * spread, scale.least_noise) if spread else 0
        is_right = loss < scale.slip or loss <= noise
        options.append(replace(option, value=round(fmean(values), 4), loss=round(loss, 4), is_right=is_right))
    return options


def reviewed(
    decision: Decision,
    advice: Advice,
    played: int,
    scale: Scale,
    reason_for: Callable[[Advice, Option], Reason],
) -> ReviewedDecision:
    """`played` is an index in the advice's options."""
    option = advice.options[played]
    mistake = None
    if not option.is_right:
        mistake = Mistake(advice, played, reason_for(advice, option), scale.size_of(option.loss))
    return ReviewedDecision(
        decision.hand,
        decision.turn,
        decision.seat,
        option.action,
        advice.options[0].value,
        option.value,
        mistake,
        decision.was_taken,
        decision.is_own,
    )


def review_of(decisions: list[ReviewedDecision], scale: Scale) -> Review:
    hands = []
    for hand, of_hand in groupby(decisions, key=lambda each: each.hand):
        own = list(of_hand)
        seats = [_summary([each for each in own if each.seat == seat], scale) for seat in range(SEATS)]
        hands.append(ReviewedHand(hand, seats, own[-1].seat if own[-1].action == "finish" else None))
    return Review(decisions, hands)


def _summary(own: list[ReviewedDecision], scale: Scale) -> SeatInHand:
    """A draw's luck is how far the tile moved the value that drawing was expected to have."""
    deal = own[0].best_value - scale.average_deal if own else 0
    draws = sum(
        after.best_value - draw.played_value for draw, after in pairwise(own) if draw.action == "draw"
    )
    mistakes = [each.mistake for each in own if each.mistake and each.is_own]
    lost = sum(each.advice.options[each.played].loss for each in mistakes)
    return SeatInHand(
        round(scale.sign * deal, 4), round(scale.sign * draws, 4), -round(lost, 4), len(own), len(mistakes)
    )
