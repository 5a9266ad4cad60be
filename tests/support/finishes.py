"""Real okey matches in which a person shows the indicator's twin, and seat 0 finishes for 4 or 8."""

from functools import cache
from itertools import count

from kahvehane_okey.rules import OKEY, Discard, Draw, Finish, Show, Take, finishing_discards
from kahvehane_okey.rules.tiles import okey_of
from tests.support.offline_table import FAR_AHEAD, OfflineTable


@cache
def match_with_a_finish(cost, players=None):
    seeds = count(1000 * cost)
    while True:
        match = OfflineTable(OKEY, next(seeds), players, FAR_AHEAD, points=6)
        felt = match.state.felt
        holders = [seat for seat, rack in enumerate(match.state.racks) if felt.indicator in rack]
        if holders and okey_of(felt.indicator) in match.state.racks[0]:
            match.send(holders[0], Show(1))
            while turn := match.table.turn:
                match.send(turn.seat, _towards_pairs(match.state, turn, cost))
            if getattr(match.state.felt.result, "cost", 0) == cost:
                return match.play_for_the_absent().revealed()


def _towards_pairs(state, turn, cost):
    """Everybody sees every rack, and passes on whatever seat 0 needs."""
    felt = state.felt
    okey = okey_of(felt.indicator)
    singles = [tile for tile in state.racks[0] if state.racks[0].count(tile) == 1 and tile != okey]
    rack = state.racks[turn.seat]
    if not felt.drawn:
        return (Take if felt.offered in [*singles, okey] else Draw)(turn=turn.number)
    if turn.seat:
        return Discard(next((tile for tile in rack if tile in [*singles, okey]), rack[-1]), turn=turn.number)
    for tile, by_pairs in finishing_discards(felt.indicator, rack).items():
        if by_pairs and (tile == okey) == (cost == 8):
            return Finish(tile, turn=turn.number)
    return Discard(singles[-1] if singles else rack[-1], turn=turn.number)
