"""The score of a hand of 101, and the penalty for a discard."""

from kahvehane_okey.rules.felt import side_of
from kahvehane_okey.rules.tiles import Tile, Tiles, face_of, number_of
from kahvehane_okey.rules.yuzbir.events import Basis, Doubling, HandScored, Penalty, Score
from kahvehane_okey.rules.yuzbir.felt import Felt101
from kahvehane_okey.rules.yuzbir.melds import is_playable

FINISHED = -101
UNOPENED = 202
PENALTY = 101
_OKEY_KEPT: Penalty = "okey_kept"


def discard_penalty(felt: Felt101, tile: Tile) -> Penalty | None:
    """For a discard that does not finish."""
    if tile == felt.okey:
        return "okey_discarded"
    return "playable_discarded" if is_playable(felt.melds, tile, felt.okey) else None


def doublings_of(felt: Felt101, finisher: int, last_tile: Tile) -> tuple[Doubling, ...]:
    """`felt` is as it was before the finishing discard."""
    opening = felt.openings[finisher]
    applies: dict[Doubling, bool] = {
        "okey": last_tile == felt.okey,
        "pairs": opening is not None and opening.by == "pairs",
        "elden": felt.has_just_opened and sum(map(bool, felt.openings)) == 1,
    }
    return tuple(name for name, holds in applies.items() if holds)


def rack_sum(rack: Tiles, okey: Tile) -> int:
    return sum(number_of(face_of(tile, okey)) for tile in rack if tile != okey)


def score_hand(
    felt: Felt101, racks: tuple[Tiles, ...], finisher: int | None, doublings: tuple[Doubling, ...]
) -> HandScored:
    scores = []
    for seat, rack in enumerate(racks):
        basis = _basis(felt, seat, finisher)
        left = rack_sum(rack, felt.okey)
        points: dict[Basis, int] = {
            "finished": FINISHED,
            "partner_finished": 0,
            "unopened": UNOPENED,
            "melds": left,
            "pairs": 2 * left,
        }
        penalties = felt.penalties[seat]
        if basis in ("melds", "pairs"):
            penalties += (_OKEY_KEPT,) * rack.count(felt.okey)
        total = points[basis] * 2 ** len(doublings) + PENALTY * len(penalties) + felt.fed[seat]
        scores.append(Score(total, basis, penalties, felt.fed[seat]))
    return HandScored(finisher, doublings, tuple(scores))


def _basis(felt: Felt101, seat: int, finisher: int | None) -> Basis:
    if seat == finisher:
        return "finished"
    if finisher in side_of(seat, felt.options.partners):
        return "partner_finished"
    opening = felt.openings[seat]
    return opening.by if opening else "unopened"
