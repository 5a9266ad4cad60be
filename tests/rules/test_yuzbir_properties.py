"""Whole hands, in which the three computers, the clock and random commands all take turns."""

import random
from collections import Counter
from contextlib import suppress

import pytest
from msgspec import json
from msgspec.structs import replace

from kahvehane.refusal import Refused
from kahvehane.table.events import is_lifecycle
from kahvehane_okey.bot.yuzbir.turn import LEVELS, choose
from kahvehane_okey.rules.tiles import FULL_SET
from kahvehane_okey.rules.yuzbir import YUZBIR, Discard, Draw, LayOff, PutBack, Swap, Take
from kahvehane_okey.rules.yuzbir.melds import is_valid
from tests.support.yuzbir import Bench

WATCHERS = (None, 0, 1, 2, 3)
MOST_STEPS = 2000


def act(bench, chance):
    turn = bench.table.turn
    sight = YUZBIR.view(bench.state, turn.seat)
    if chance.random() < 0.03:
        return bench.wait(90)
    if bench.table.awaits_computer or chance.random() < 0.6:
        send = bench.bot if bench.table.awaits_computer else bench.send
        return send(turn.seat, choose(chance.choice([*LEVELS.values()]), sight, turn.number))
    tile = chance.choice(sight.rack)
    meld = chance.randrange(-1, len(sight.felt.melds) + 1)
    with suppress(Refused):
        return bench.move(
            *chance.choice(
                [(Draw,), (Take,), (PutBack,), (LayOff, tile, meld), (Swap, tile, meld), (Discard, tile)]
            )
        )
    return []


def every_tile(state):
    felt = state.felt
    face_up = [thrown.tile for pile in felt.discards for thrown in pile if not thrown.taken]
    groups = [*state.racks, state.pile, face_up, *(meld.tiles for meld in felt.melds)]
    return Counter([felt.indicator, *(tile for group in groups for tile in group)])


def with_other_secrets(state, seat):
    racks = tuple(rack if n == seat else ("?",) * len(rack) for n, rack in enumerate(state.racks))
    return replace(state, racks=racks, pile=("?",) * len(state.pile))


@pytest.mark.parametrize("seed", range(24))
def test_a_hand_ends_with_106_tiles_throughout_and_no_secret_shown(seed):
    chance = random.Random(seed)
    bench = Bench(seed=seed, katlamali=seed % 2 == 1, partners=seed % 3 == 1)
    sights = {seat: YUZBIR.view(bench.state, seat) for seat in WATCHERS}

    for _ in range(MOST_STEPS):
        events = act(bench, chance) if bench.table.turn else bench.wait(8)
        state = bench.state
        assert every_tile(state) == Counter(FULL_SET)
        assert all(is_valid(meld, state.felt.okey) for meld in state.felt.melds)
        assert state.felt.counts == tuple(map(len, state.racks))
        for seat in WATCHERS:
            for event in events:
                if not is_lifecycle(event) and YUZBIR.audience(event) in ("all", seat):
                    sights[seat] = YUZBIR.follow(sights[seat], event)
            assert (
                sights[seat] == YUZBIR.view(state, seat) == YUZBIR.view(with_other_secrets(state, seat), seat)
            )
        if bench.table.outcome:
            break

    assert bench.table.outcome.reason == "played"


def test_a_spectator_is_told_of_no_tile_but_the_indicator_until_one_is_put_down():
    bench = Bench()
    bench.move(Discard, discarded := bench.state.racks[0][0])
    bench.move(Draw)

    told = [event for event in bench.log if is_lifecycle(event) or YUZBIR.audience(event) == "all"]
    text = json.encode([told, YUZBIR.view(bench.state, None)]).decode()

    assert {tile for tile in FULL_SET if f'"{tile}"' in text} == {bench.felt.indicator, discarded}
