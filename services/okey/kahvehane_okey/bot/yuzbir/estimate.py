"""The points that a seat can expect from a hand: what is known exactly, and the networks' guess at the rest.

`training/yuzbir.py` fits the networks to these features, so run it again after any change to them.
"""

from collections.abc import Sequence
from math import exp
from statistics import fmean
from typing import Literal, NamedTuple

from msgspec.structs import replace

from kahvehane_okey.bot.network import model
from kahvehane_okey.bot.yuzbir.moves import has_opened, mover_of, points_of_tile
from kahvehane_okey.bot.yuzbir.outlook import Outlook, Outlooks
from kahvehane_okey.bot.yuzbir.planning import score_now
from kahvehane_okey.bot.yuzbir.prospects import Prospects
from kahvehane_okey.rules.deal import SEATS
from kahvehane_okey.rules.felt import left_of, right_of, side_of
from kahvehane_okey.rules.tiles import Tile, Tiles
from kahvehane_okey.rules.yuzbir.felt import RACK
from kahvehane_okey.rules.yuzbir.scoring import PENALTY, discard_penalty
from kahvehane_okey.rules.yuzbir.state import Sight101

Stage = Literal["short", "ready", "opened"]
"""The rack cannot open, it could, or the seat has opened. Each has its own networks."""


class Estimate(NamedTuple):
    """Without a stage, it is exact."""

    base: float
    stage: Stage | None = None
    features: Sequence[float] = ()


def values_of(estimate: Estimate) -> list[float]:
    """One for each network."""
    networks = model("yuzbir")
    if not estimate.stage:
        return [estimate.base] * len(networks["opened"])
    return [estimate.base + network(estimate.features) for network in networks[estimate.stage]]


def penalties_so_far(sight: Sight101) -> int:
    seat = mover_of(sight)
    return PENALTY * len(sight.felt.penalties[seat]) + sight.felt.fed[seat]


def best_hope(outlooks: Sequence[Outlook]) -> Outlook:
    """The way that opens and leaves least, or else the one that needs the fewest average draws to open."""

    def order(outlook: Outlook) -> tuple[float, int]:
        gain = sum(size * chance for size, chance in outlook.gains)
        return outlook.distance / (gain or 1e-6), outlook.score

    return min(outlooks, key=order)


class Estimator:
    """For a sight before its draw, or for each discard from a sight's rack. Penalties are left out."""

    def __init__(self, sight: Sight101) -> None:
        felt = sight.felt
        self.outlooks = Outlooks(sight)
        self._sight = sight
        self._prospects = Prospects(sight, sight.rack)
        # Before a draw, it is as if the three others had yet to draw.
        self._pile = felt.pile if felt.drawn else felt.pile + SEATS - 1
        seat = mover_of(sight)
        own_side = side_of(seat, felt.options.partners)
        self._rivals = sorted(count for each, count in enumerate(felt.counts) if each not in own_side)
        self._table = self._table_features()
        self._partners = {tile: self._prospects.unseen_partners(tile) for tile in set(sight.rack)}

    def estimate(self, rack: Tiles, outlooks: Sequence[Outlook]) -> Estimate:
        felt = self._sight.felt
        now = score_now(replace(self._sight, rack=rack))
        if not self._pile:
            return Estimate(now)
        may_be_over = self._pile < SEATS - 1
        features = [*self._table, *self._rack_features(rack)]
        hope = best_hope(outlooks)
        if hope.distance:
            for outlook in outlooks:
                features += _features_to_open(outlook)
            return Estimate(
                now if may_be_over else min(each.next_score for each in outlooks), "short", features
            )
        at_risk = now - hope.score
        threat = felt.drawn / max(1, self._rivals[0])
        features += [at_risk, at_risk * threat, at_risk * (self._pile == SEATS - 1), now * threat]
        features += _features_once_open(hope)
        if not has_opened(self._sight):
            other = next(each for each in outlooks if each is not hope)
            features += [other.next_score, sum(size * chance for size, chance in hope.gains)]
        stage: Stage = "opened" if has_opened(self._sight) else "ready"
        return Estimate(now if may_be_over else hope.next_score, stage, features)

    def feeding_features(self, tile: Tile) -> list[float]:
        felt = self._sight.felt
        following = right_of(mover_of(self._sight))
        opening = felt.openings[following]
        return [
            points_of_tile(tile, felt.okey),
            tile == felt.okey,
            bool(discard_penalty(felt, tile)),
            self._partners[tile],
            self._prospects.use_to_next_player(tile),
            self._prospects.unseen_twins(tile),
            bool(opening),
            felt.may_lay(following, "pairs"),
            felt.counts[following],
            felt.needed_to_open(following, "melds"),
            felt.pile,
        ]

    def _table_features(self) -> list[float]:
        felt = self._sight.felt
        seat = mover_of(self._sight)
        others = [opening for each, opening in enumerate(felt.openings) if each != seat]
        return [
            felt.drawn,
            self._pile,
            self._pile // SEATS,
            self._pile < SEATS - 1,
            self._pile == SEATS - 1,
            self._pile < 2 * SEATS,
            1 / max(1, self._rivals[0]),
            self._rivals[1],
            1 / max(1, felt.counts[(seat + 2) % SEATS] if felt.options.partners else RACK),
            sum(map(bool, others)),
            any(each and each.by == "pairs" for each in others),
            bool(felt.openings[left_of(seat)]),
            sum(meld.kind == "run" for meld in felt.melds),
            felt.options.threshold,
            felt.options.katlamali,
            felt.options.fed_penalty and not felt.openings[right_of(seat)],
            self.outlooks.unseen[felt.okey],
        ]

    def _rack_features(self, rack: Tiles) -> list[float]:
        okey = self._sight.felt.okey
        plain = [tile for tile in rack if tile != okey]
        return [
            len(rack) - len(plain),
            sum(self._partners[tile] for tile in plain),
            sum(self._partners[tile] * points_of_tile(tile, okey) for tile in plain),
        ]


def chance_of_feeding(features: Sequence[float]) -> float:
    return fmean(1 / (1 + exp(-network(features))) for network in model("yuzbir")["feeds"])


def _features_to_open(outlook: Outlook) -> list[float]:
    distance = outlook.distance
    common = [
        distance,
        outlook.next_left,
        outlook.next_score,
        sum(chance for _, chance in outlook.gains),
        sum(chance for size, chance in outlook.gains if size >= distance),
    ]
    if outlook.by == "pairs":
        return [*common, distance <= 2]
    return [
        *common,
        sum(chance for size, chance in outlook.gains if 2 * size >= distance),
        sum(chance * min(1, size / distance) for size, chance in outlook.gains),
        outlook.waiting,
    ]


def _features_once_open(outlook: Outlook) -> list[float]:
    return [
        outlook.by == "pairs",
        outlook.score,
        outlook.next_left,
        outlook.finishing,
        outlook.placing,
        outlook.waiting,
        len(outlook.left),
        1 / (1 + len(outlook.left)),
        outlook.placing / (1 + len(outlook.left)),
        sum(outlook.left[:-3]),
    ]
