"""Tables of 101 for tests, with and without servers."""

from msgspec.structs import replace

from kahvehane_okey.bot.yuzbir.turn import LEVELS, choose
from kahvehane_okey.rules.felt import Thrown, changed, left_of
from kahvehane_okey.rules.yuzbir import YUZBIR, Meld
from kahvehane_okey.rules.yuzbir.felt import Opening
from kahvehane_okey.rules.yuzbir.melds import is_valid
from tests.support.okey import INDICATOR, tiles
from tests.support.pure_table import PureTable

OKEY_TILE = "y5"
OPENING = "r9 r10 r11, k12 b12 y12, b4 y5 b6, k2 k3 k4 k5 k6"
"""Worth exactly 101."""
FIVE_PAIRS = "r2 r2, k7 k7, b9 b9, y11 y11, r13 y5"
CROWDED = {
    1: "r5 r6 r7, k13 b13 y13 r13, y7 y8 y9 y10, k1 b1 y1, b8 b9 b10",
    2: "r2 r2, k7 k7, b9 b9, y11 y11, k11 y5, b3 b3",
    3: "k8 k9 k10 k11, r12 b12 y12, r3 k3 y3, y2 y3 y4 f y6, r8 b8 y8",
}


def melds(text):
    """Each as the first kind that it is, or else as a run."""
    groups = [tiles(group) for group in text.split(",") if group]
    readings = [[Meld(kind, group) for kind in ("run", "set", "pair")] for group in groups]
    return tuple(next((meld for meld in each if is_valid(meld, OKEY_TILE)), each[0]) for each in readings)


def arranged(state, rack, seat=0, laid=None, offered=None, **changes):
    """It is `seat`'s turn. The seats in `laid` have opened. With `offered`, a draw is due."""
    on_table = [(owner, meld) for owner, text in (laid or {}).items() for meld in melds(text)]
    ways = {owner: "pairs" if meld.kind == "pair" else "melds" for owner, meld in reversed(on_table)}
    sizes = {"melds": 101, "pairs": 5}
    racks = changed(state.racks, seat, tiles(rack.replace(",", "")))
    felt = replace(
        state.felt,
        indicator=INDICATOR,
        mover=seat,
        drawn=not offered,
        step=0,
        melds=tuple(meld for _, meld in on_table),
        owners=tuple(owner for owner, _ in on_table),
        openings=tuple(Opening(ways[n], sizes[ways[n]]) if n in ways else None for n in range(4)),
        counts=tuple(map(len, racks)),
        discards=changed(state.felt.discards, left_of(seat), (Thrown(offered),) if offered else ()),
    )
    pile = sorted(state.pile, key=lambda tile: tile in racks[seat])  # so that nobody draws a third copy
    return replace(state, felt=replace(felt, **changes), racks=racks, pile=tuple(pile))


class Bench(PureTable):
    """Seat 0 starts."""

    def __init__(self, **options):
        super().__init__(YUZBIR, rolls=[(1,)], **options)
        self.begin()

    @property
    def felt(self):
        return self.state.felt

    def given(self, rack, **position):
        self.state = arranged(self.state, rack, **position)
        return self

    def move(self, command, *arguments):
        turn = self.table.turn
        return self.send(turn.seat, command(*arguments, turn=turn.number, step=self.felt.step))


async def play_as_orta(seat):
    while turn := await seat.my_turn():
        await seat.send(choose(LEVELS["medium"], seat.game, turn.number))
