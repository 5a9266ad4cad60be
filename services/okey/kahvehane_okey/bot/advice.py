"""Okey's hints and reviews: every option with its chance of winning the hand, and why one is worse."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from kahvehane_okey.bot import hard
from kahvehane_okey.bot.chances import Estimate, after_discard, before_drawing
from kahvehane_okey.bot.judging import Decision, Scale, ranked, reviewed
from kahvehane_okey.bot.levels import best_finish, finishes
from kahvehane_okey.bot.network import model
from kahvehane_okey.bot.position import position_at
from kahvehane_okey.bot.situation import Situation
from kahvehane_okey.bot.turn import situation_at
from kahvehane_okey.rules.advice import Action, Advice, Option, Reason, ReviewedDecision
from kahvehane_okey.rules.events import Discarded, Finished, Took
from kahvehane_okey.rules.sight import Sight
from kahvehane_okey.rules.solver import in_groups, in_pairs, pack
from kahvehane_okey.rules.tiles import ORDER, Tile, in_order, okey_of, without

SCALE = Scale(sign=1, average_deal=0.27, slip=0.015, mistake=0.04, blunder=0.1)
_FEEDS_MORE = 0.1
_LASTS_A_ROUND = 0.8
"""About how often nobody else finishes before the next turn. The model never saw a finish passed over."""

Estimated = tuple[Option, Sequence[float]]


def advise(sight: Sight) -> Advice:
    felt = sight.felt
    assert felt.indicator
    assert sight.seat is not None
    options = options_in(situation_at(felt, felt.indicator, sight.seat, sight.rack), felt.offered)
    return Advice(position_at(felt, sight.seat, tuple(in_order(sight.rack))), options)


def options_in(situation: Situation, offered: Tile | None) -> list[Option]:
    """The best first. A take is shown with the rack that it can bring nearest to a finish."""
    if not offered:
        return ranked(_ways_to_put_down(situation, in_order(set(situation.tiles))), SCALE)
    with_it = situation._replace(tiles=(*situation.tiles, offered))
    outlooks = hard.outlooks_of(with_it)
    kept = [tile for tile in hard.candidates(outlooks) if tile != offered] or [offered]
    ways = _ways_to_put_down(with_it, kept)
    chances = max((each for _, each in ways), key=sum)
    taking = min((option for option, _ in ways), key=lambda each: (each.distance, -each.helping_count))
    drawing = before_drawing(outlooks, offered)
    return ranked(
        [
            (_option(with_it, "draw", offered, drawing), drawing.chances),
            (replace(taking, action="take", tile=offered), chances),
        ],
        SCALE,
    )


def review_decisions(decisions: Sequence[Decision]) -> list[ReviewedDecision]:
    found = []
    for decision in decisions:
        advice = advise(decision.sight)
        match decision.played[-1]:
            case Discarded(tile=tile):
                played = index_of(advice.options, "discard", tile)
            case Finished():
                played = index_of(advice.options, "finish")
            case event:
                played = index_of(advice.options, "take" if isinstance(event, Took) else "draw")
        found.append(reviewed(decision, advice, played, SCALE, reason_for))
    return found


def index_of(options: list[Option], action: Action, tile: Tile | None = None) -> int:
    return next(n for n, each in enumerate(options) if each.action == action and tile in (None, each.tile))


def reason_for(advice: Advice, played: Option) -> Reason:
    best = advice.options[0]
    if best.value == 1:
        return "missed_finish"
    if played.action != "discard":
        return "missed_take" if played.action == "draw" else "poor_take"
    if played.tile == okey_of(advice.position.indicator):
        return "gave_okey"
    if played.by_pairs != best.by_pairs:
        return "pairs_too_early" if played.by_pairs else "pairs_too_late"
    if played.distance > best.distance:
        return "further_away"
    if played.distance == best.distance and played.helping_count < best.helping_count:
        return "fewer_helpers"
    return "fed_next" if played.feeds > best.feeds + _FEEDS_MORE else "worse_prospects"


def _ways_to_put_down(situation: Situation, tiles: list[Tile]) -> list[Estimated]:
    """A finish if there is one, and the discard of each of these tiles."""
    indicator = situation.indicator
    outlooks = hard.outlooks_of(situation)
    members = len(model("okey")["winning"])
    finishing = finishes(indicator, situation.tiles)
    ways: list[Estimated] = []
    if finishing:
        tile = best_finish(indicator, finishing)
        groups = (in_pairs if finishing[tile] else in_groups)(indicator, without(situation.tiles, tile))
        ways.append(
            (Option("finish", 0, 0, True, tile, groups=groups, by_pairs=finishing[tile]), [1.0] * members)
        )
    for tile in tiles:
        estimate = after_discard(outlooks, tile)
        chances = [min(each, _LASTS_A_ROUND) for each in estimate.chances] if finishing else estimate.chances
        if situation.pile == 0:
            chances = [0.0] * members
        elif tile in finishing:
            chances = [_LASTS_A_ROUND] * members
        ways.append((_option(situation, "discard", tile, estimate), chances))
    return ways


def _option(situation: Situation, action: Action, gone: Tile, estimate: Estimate) -> Option:
    """For the situation's 15 tiles, less the one that is `gone`."""
    indicator = situation.indicator
    outlook = estimate.outlook
    seen = Counter((indicator, *situation.tiles, *situation.discards, *situation.taken))
    helping = [
        tile
        for tile in ORDER
        if outlook.distance
        and seen[tile] < 2
        and (tile == okey_of(indicator) or pack(indicator, [tile])[0] in outlook.helping)
    ]
    return Option(
        action,
        value=0,
        loss=0,
        is_right=True,
        tile=gone if action == "discard" else None,
        groups=(in_pairs if outlook.by_pairs else in_groups)(indicator, without(situation.tiles, gone)),
        by_pairs=outlook.by_pairs,
        distance=outlook.distance,
        helping=tuple(helping),
        helping_count=sum(2 - seen[tile] for tile in helping),
        feeds=round(estimate.feeds, 2),
    )
