"""Hints and reviews for 101. A value is the points that the seat can expect from the hand."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest
from math import inf
from statistics import fmean

from msgspec.structs import replace

from kahvehane_okey.bot.judging import Decision, Scale, ranked, reviewed
from kahvehane_okey.bot.position import position_at, seats_from
from kahvehane_okey.bot.yuzbir.choices import Choice, discarding, drawing, plans_after_taking
from kahvehane_okey.bot.yuzbir.estimate import chance_of_feeding, penalties_so_far, values_of
from kahvehane_okey.bot.yuzbir.moves import Move, mover_of
from kahvehane_okey.bot.yuzbir.plans import described, plans_of
from kahvehane_okey.bot.yuzbir.reasons import reason_for
from kahvehane_okey.rules.advice import Advice, Option, Position, ReviewedDecision
from kahvehane_okey.rules.events import Took
from kahvehane_okey.rules.yuzbir.events import TileDiscarded, TileReturned
from kahvehane_okey.rules.yuzbir.scoring import PENALTY
from kahvehane_okey.rules.yuzbir.state import Sight101, follow

SCALE = Scale(sign=-1, average_deal=43, slip=4, mistake=15, blunder=50, least_noise=8)

Valued = tuple[Option, list[float]]


def advise(sight: Sight101) -> Advice:
    """If a taken tile cannot be used, the one option is a draw, whose `tile` must first be put back."""
    return _advice_on_putting(sight) if sight.felt.drawn else _advice_on_getting(sight)


def review_decisions(decisions: Sequence[Decision]) -> list[ReviewedDecision]:
    return [_review(decision, following) for decision, following in zip_longest(decisions, decisions[1:])]


def _review(decision: Decision, following: Decision | None) -> ReviewedDecision:
    sight = decision.sight
    last = decision.played[-1]
    if isinstance(last, TileDiscarded):
        advice = _advice_on_putting(sight, _moves_in(decision))
        played = [(each.plan, each.tile) for each in advice.options].index((0, last.tile))
    else:
        first = decision.played[0]
        has_taken = isinstance(first, Took)
        is_fined = isinstance(first, TileReturned) and first.penalty is not None
        # A player may find a use for the tile that the solver misses. Nothing new is seen in between.
        is_same_turn = following is not None and following[:3] == decision[:3]
        laid = _moves_in(following) if following and has_taken and is_same_turn else None
        advice = _advice_on_getting(sight, has_taken, laid, is_fined)
        played = [each.action for each in advice.options].index("take" if has_taken or is_fined else "draw")
    return reviewed(decision, advice, played, SCALE, partial(reason_for, sight))


def _moves_in(decision: Decision) -> list[Move]:
    return [event for event in decision.played if isinstance(event, Move)]


def _advice_on_getting(
    sight: Sight101, has_taken: bool = False, laid: Sequence[Move] | None = None, is_fined: bool = False
) -> Advice:
    """A take is worth the best turn that follows it. One that was fined is worth its putting back."""
    offered = sight.felt.offered
    after_taking = [] if is_fined else discarding(plans_after_taking(sight, laid))
    choices = [drawing(sight, is_exact_if_last=bool(after_taking)), *after_taking]
    (draw, after_drawing), *turns = _valued(sight, choices)
    options = [(draw, after_drawing)]
    if turns:
        turn, values = min(turns, key=lambda each: fmean(each[1]))
        options.append((replace(turn, action="take", tile=offered, plan=0, feeds=0), values))
    elif has_taken or is_fined:
        penalty = PENALTY * sight.felt.options.put_back_penalty
        take = replace(draw, action="take", tile=offered, penalty=penalty)
        options.append((take, [value + penalty for value in after_drawing]))
    return Advice(_position_of(sight), ranked(options, SCALE))


def _advice_on_putting(sight: Sight101, laid: Sequence[Move] | None = None) -> Advice:
    plans = plans_of(sight, laid)
    if not plans:
        return _advice_on_putting_back(sight)
    options = ranked(_valued(sight, discarding(plans)), SCALE)
    return Advice(_position_of(sight), options, [described(sight, plan) for plan in plans])


def _advice_on_putting_back(sight: Sight101) -> Advice:
    felt = sight.felt
    assert felt.taken
    returned = follow(sight, TileReturned(mover_of(sight), felt.taken))
    choice = drawing(returned, is_exact_if_last=False)
    option = replace(choice.option, tile=felt.taken, penalty=PENALTY * felt.options.put_back_penalty)
    return Advice(_position_of(sight), ranked(_valued(sight, [choice._replace(option=option)]), SCALE))


def _valued(sight: Sight101, choices: Sequence[Choice]) -> list[Valued]:
    """A finish is put above every estimate: play that passes one up is too rare for the networks to know."""
    finishes = [each.estimate.base for each in choices if each.option.action == "finish" and each.option.tile]
    least = min(finishes) + 1 if finishes else -inf
    valued = []
    for option, estimate, feeding, fed_penalty in choices:
        values = [max(least, value) if estimate.stage else value for value in values_of(estimate)]
        feeds = round(chance_of_feeding(feeding), 3) if feeding else 0
        penalties = penalties_so_far(sight) + option.penalty + feeds * fed_penalty
        valued.append((replace(option, feeds=feeds), [value + penalties for value in values]))
    return valued


def _position_of(sight: Sight101) -> Position:
    felt = sight.felt
    return replace(
        position_at(felt, mover_of(sight), sight.rack),
        melds=tuple(meld.tiles for meld in felt.melds),
        opened=tuple(felt.openings[seat] is not None for seat in seats_from(mover_of(sight))),
    )
