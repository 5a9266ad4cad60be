from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import Raw, json

from kahvehane.api.frames import View
from kahvehane.log.commit import Commit, entry
from kahvehane.log.snapshot import Snapshot
from kahvehane.refusal import Refused
from kahvehane.table.events import Lifecycle
from kahvehane_gateway.sockets.sender import EncodedCommit
from kahvehane_okey.bot.turn import next_command
from kahvehane_okey.rules import OKEY, Discard, Draw, Finish, Leave, Show, Take
from kahvehane_okey.rules.deal import SHUFFLE_BOUNDS, deal
from kahvehane_okey.rules.tiles import FULL_SET
from tests.support.okey import plain_step
from tests.support.pure_table import PureTable

chances = st.randoms(use_true_random=True)


def view(bench, seat):
    return View(0, seat, bench.table, Raw(json.encode(OKEY.view(bench.state, seat))))


def steps(chance, points):
    """Yields the table after each step of people who take, dawdle, leave or play well, until it ends."""
    bench = PureTable(OKEY, seed=chance.random(), points=points).begin()
    while not bench.table.outcome:
        turn, luck = bench.table.turn, chance.random()
        if bench.table.awaits_computer and luck < 0.7:
            bench.bot(turn.seat, next_command(view(bench, turn.seat)))
        elif not turn or (luck < 0.05 and bench.table.deadline):
            assert bench.wait(90)
        elif luck < 0.1:
            bench.send(turn.seat, Leave())
        elif luck < 0.2 and bench.state.felt.offered:
            bench.send(turn.seat, Take(turn=turn.number))
        elif luck < 0.3:
            bench.send(turn.seat, plain_step(OKEY.view(bench.state, turn.seat), turn))
        else:
            bench.send(turn.seat, next_command(view(bench, turn.seat)))
        yield bench


@settings(max_examples=40)
@given(chance=chances, points=st.sampled_from([0, 6]))
def test_there_are_always_106_tiles_and_every_hand_ends(chance, points):
    for bench in steps(chance, points):
        state, felt = bench.state, bench.state.felt
        lying = [thrown.tile for heap in felt.discards for thrown in heap if not thrown.taken]
        middle = [felt.result.tile] if hasattr(felt.result, "tile") else []
        assert Counter([*sum(state.racks, ()), *state.pile, *lying, *middle, felt.indicator]) == Counter(
            FULL_SET
        )
        assert felt.pile == len(state.pile)
        assert sum(map(len, felt.discards)) <= 400
    assert bench.table.outcome.reason == "played"


@settings(max_examples=15)
@given(chance=chances, seat=st.sampled_from([0, 1, 2, 3, None]))
def test_a_seat_that_follows_its_own_events_has_its_view(chance, seat):
    sight, heard = None, 0
    for bench in steps(chance, points=6):
        sight = sight or OKEY.view(OKEY.start(bench.table.setup), seat)
        for event in bench.log[heard:]:
            if not isinstance(event, Lifecycle) and OKEY.audience(event) in ("all", seat):
                sight = OKEY.follow(sight, event)
        heard = len(bench.log)
        assert sight == json.decode(view(bench, seat).game, type=OKEY.view_type)


def table_dealt(order):
    """A table whose shuffle comes out in this order, with seat 0 to start."""
    tiles, numbers = list(FULL_SET), []
    for bound in SHUFFLE_BOUNDS:
        numbers.append(at := tiles.index(order[bound - 1]))
        tiles[at], tiles[bound - 1] = tiles[bound - 1], tiles[at]
    assert deal(numbers, 0).pile == tuple(order[58:])
    return PureTable(OKEY, rolls=[(1,), [n + 1 for n in numbers]], points=20).begin()


def all_that_is_sent(order, script, watcher):
    """The watcher's frames, views and refusals, while the others do as the script says."""
    bench, sent, told = table_dealt(order), [], 0
    for seat, command in script:
        for attempt in (Finish(turn=bench.table.turns), Discard("r0", turn=bench.table.turns), Show(round=1)):
            try:
                if watcher is not None:
                    bench.send(watcher, attempt)
            except Refused as refused:
                sent.append(json.encode(refused.refusal))
        if not bench.table.turn:
            break  # the watcher finished
        bench.send(seat, command)
        entries = tuple(entry(OKEY, event) for event in bench.log[told:])
        told = len(bench.log)
        snapshot = Raw(json.encode(Snapshot(bench.table, bench.state, {})))
        commit = Commit(1, "table", len(sent), 0, 0, entries, None, snapshot)
        sent += [EncodedCommit(commit).frame_for(watcher), json.encode(view(bench, watcher))]
    return sent


@given(chance=chances, watcher=st.sampled_from([0, 1, 2, 3, None]), turns=st.integers(1, 45))
def test_changing_the_other_racks_and_the_pile_changes_no_byte_that_is_sent(chance, watcher, turns):
    order = sorted(chance.sample(FULL_SET, len(FULL_SET)), key=lambda tile: tile == "f")
    order[1:] = chance.sample(order[1:], len(order) - 1)
    # Tiles are followed by their place in the shuffle, to know which of them the watcher ever gets to see.
    racks, pile = [list(range(at - (at == 2), at + 14)) for at in (2, 16, 30, 44)], list(range(58, 106))
    script, seen, offered = [], {0}, None
    for turn in range(1, turns + 1):
        seat = (turn - 1) % 4
        if offered is not None:
            takes = chance.random() < 0.3
            script.append((seat, (Take if takes else Draw)(turn=turn)))
            racks[seat].append(offered if takes else pile.pop(0))
        seen.add(offered := racks[seat].pop(chance.randrange(15)))
        script.append((seat, Discard(order[offered], turn=turn)))
    hidden = sorted(set(range(106)) - seen - set(() if watcher is None else racks[watcher]))
    other = list(order)
    for place, source in zip(hidden, chance.sample(hidden, len(hidden)), strict=True):
        other[place] = order[source]

    assert table_dealt(other).state.racks != table_dealt(order).state.racks
    assert all_that_is_sent(other, script, watcher) == all_that_is_sent(order, script, watcher)
