"""Why an option of 101 is worse than the best one. Each reason is given only if it is true of the two."""

from kahvehane_okey.bot.yuzbir.choices import fed_penalty
from kahvehane_okey.bot.yuzbir.moves import has_opened
from kahvehane_okey.rules.advice import Advice, Option, Reason
from kahvehane_okey.rules.tiles import without
from kahvehane_okey.rules.yuzbir.scoring import rack_sum
from kahvehane_okey.rules.yuzbir.state import Sight101


def reason_for(sight: Sight101, advice: Advice, played: Option) -> Reason:
    if played.action == "take":
        return "poor_take"
    if played.action == "draw":
        return "missed_take"
    best = advice.options[0]
    okey = sight.felt.okey
    best_opens = advice.plans[best.plan].opens
    played_opens = advice.plans[played.plan].opens
    is_short = not (has_opened(sight) or best_opens or played_opens)

    def points_kept(option: Option) -> int:
        rack = advice.plans[option.plan].rack
        return rack_sum(without(rack, option.tile) if option.tile else (), okey)

    def cost_of_feeding(option: Option) -> float:
        return option.feeds * fed_penalty(sight, option.tile) if option.tile else 0

    is_comparable = best.by_pairs == played.by_pairs and best.plan == played.plan
    in_order_of_weight: dict[Reason, object] = {
        "missed_finish": best.action == "finish" and best.tile and played.action != "finish",
        "gave_okey": played.action == "discard" and played.tile == okey != best.tile,
        "penalty": played.penalty > best.penalty,
        "missed_opening": best_opens and not played_opens,
        "pairs_too_early": (played_opens == "pairs" != best_opens)
        or (is_short and played.by_pairs and not best.by_pairs),
        "pairs_too_late": (best_opens == "pairs" != played_opens)
        or (is_short and best.by_pairs and not played.by_pairs),
        "opened_too_soon": played_opens and not best_opens,
        "fed_next": played.feeds > best.feeds
        and cost_of_feeding(played) - cost_of_feeding(best) >= played.loss / 2,
        "further_away": played.distance > best.distance,
        "kept_points": not is_short and points_kept(played) > points_kept(best),
        "fewer_helpers": is_comparable and played.helping_count < best.helping_count,
    }
    return next((reason for reason, holds in in_order_of_weight.items() if holds), "worse_prospects")
