"""Every way to play a decision, with what the estimate needs to value it. Training uses these too."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from msgspec.structs import replace

from kahvehane_okey.bot.yuzbir.estimate import Estimate, Estimator, best_hope, penalties_so_far
from kahvehane_okey.bot.yuzbir.moves import Move, mover_of, points_of_tile, risks_fed_penalty
from kahvehane_okey.bot.yuzbir.planning import best_plan, score_after_discard
from kahvehane_okey.bot.yuzbir.plans import TableMoves, plans_of, voids_the_hand, way_of
from kahvehane_okey.bot.yuzbir.prospects import unseen_tiles
from kahvehane_okey.rules.advice import Action, Option
from kahvehane_okey.rules.events import Drew, Received, Took
from kahvehane_okey.rules.tiles import Tile, Tiles, in_order, without
from kahvehane_okey.rules.yuzbir.scoring import PENALTY, discard_penalty
from kahvehane_okey.rules.yuzbir.state import Sight101, follow

_FED_FACTOR = 11  # the rule has ten for melds, and twenty for the much rarer pairs


class Choice(NamedTuple):
    option: Option
    """It is not valued yet."""
    estimate: Estimate
    """Without any penalty."""
    feeding: Sequence[float] = ()
    """The features of a discard that the next player could take."""
    fed_penalty: int = 0
    """What it costs if they do."""


def drawing(sight: Sight101, is_exact_if_last: bool) -> Choice:
    """To try every tile of the last draw takes long, so that is for a draw that has an alternative."""
    choice = _keeping(Estimator(sight), sight.rack, "draw")
    if is_exact_if_last and sight.felt.pile == 1:
        return choice._replace(estimate=Estimate(_score_after_last_draw(sight)))
    return choice


def plans_after_taking(sight: Sight101, played: Sequence[Move] | None = None) -> list[TableMoves]:
    if not sight.felt.offered:
        return []
    return plans_of(follow(sight, Took(mover_of(sight), sight.felt.offered)), played)


def discarding(plans: Sequence[TableMoves]) -> list[Choice]:
    return [
        choice._replace(option=replace(choice.option, plan=index))
        for index, plan in enumerate(plans)
        for choice in _ends_of_turn(plan.end)
    ]


def _ends_of_turn(sight: Sight101) -> Iterator[Choice]:
    felt = sight.felt
    if voids_the_hand(sight):
        yield Choice(Option("finish", 0, 0, True, by_pairs=True), Estimate(-penalties_so_far(sight)))
        return
    if len(sight.rack) == 1:
        finish = Option("finish", 0, 0, True, sight.rack[0], by_pairs=way_of(sight) == "pairs")
        yield Choice(finish, Estimate(score_after_discard(sight)))
        return
    estimator = Estimator(sight)
    for tile in in_order(set(sight.rack)):
        choice = _keeping(estimator, without(sight.rack, tile), "discard")
        option = replace(choice.option, tile=tile, penalty=PENALTY if discard_penalty(felt, tile) else 0)
        feeding = estimator.feeding_features(tile) if felt.pile else ()
        yield Choice(option, choice.estimate, feeding, fed_penalty(sight, tile))


def fed_penalty(sight: Sight101, tile: Tile) -> int:
    """What to expect if the next player takes this discard."""
    okey = sight.felt.okey
    return _FED_FACTOR * points_of_tile(tile, okey) if risks_fed_penalty(sight) and tile != okey else 0


def _keeping(estimator: Estimator, rack: Tiles, action: Action) -> Choice:
    outlooks = estimator.outlooks.of(rack)
    hope = best_hope(outlooks)
    helping = estimator.outlooks.helping_tiles(hope)
    option = Option(
        action,
        value=0,
        loss=0,
        is_right=True,
        groups=estimator.outlooks.groups(rack, hope.by),
        by_pairs=hope.by == "pairs",
        distance=hope.distance,
        helping=helping,
        helping_count=sum(estimator.outlooks.unseen[tile] for tile in helping),
    )
    return Choice(option, estimator.estimate(rack, outlooks))


def _score_after_last_draw(sight: Sight101) -> float:
    seat = mover_of(sight)
    unseen = unseen_tiles(sight)
    drawn = [follow(follow(sight, Received(seat, tile)), Drew(seat)) for tile in unseen]
    return fmean([score_after_discard(best_plan(each).end) for each in drawn], list(unseen.values()))
