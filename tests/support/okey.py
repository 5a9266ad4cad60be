"""Okey tables for tests, with and without servers."""

from contextlib import AsyncExitStack, asynccontextmanager

from msgspec.structs import replace

from kahvehane_okey.rules import OKEY, Discard, Draw
from kahvehane_okey.rules.felt import changed
from kahvehane_okey.rules.tiles import okey_of
from tests.support.pure_table import PureTable

# With this indicator y5 is the okey.
INDICATOR = "y4"
GROUPS = "r3 r4 r5 r6  b11 b12 b13 b1  r9 k9 y9  k2 b2 y2"
PAIRS = "r1 r1  r5 r5  k3 k3  k12 k12  b7 b7  b10 b10  y8 y8"


def tiles(text):
    return tuple(text.split())


def holding(state, rack, seat=0):
    """`seat` has these 15 tiles and is to discard."""
    felt = replace(state.felt, indicator=INDICATOR, mover=seat, drawn=True)
    return replace(state, felt=felt, racks=changed(state.racks, seat, tiles(rack)))


def dealt(rack=None, **options):
    """Seat 0 starts."""
    bench = PureTable(OKEY, rolls=[(1,)], **options).begin()
    if rack:
        bench.state = holding(bench.state, rack)
    return bench


def plain_step(sight, turn):
    """Draw, or discard the newest tile: this never finishes."""
    return Discard(sight.rack[-1], turn=turn.number) if sight.felt.drawn else Draw(turn=turn.number)


def pass_turn(bench):
    turn, events = bench.table.turn, []
    while bench.table.turn == turn:
        events += bench.send(turn.seat, plain_step(OKEY.view(bench.state, turn.seat), turn))
    return events


async def play_plainly(seat):
    while turn := await seat.my_turn():
        await seat.send(plain_step(seat.game, turn))


@asynccontextmanager
async def seated(clients, table, game=OKEY):
    """Each client's seat at a table, once its first hand is dealt."""
    for client in clients:
        await client.join(table)
    async with AsyncExitStack() as stack:
        seats = [await stack.enter_async_context(client.connect(table, game)) for client in clients]
        for seat in seats:
            await seat.until(lambda seat=seat: seat.table.round)
        yield seats


def is_group(indicator, group):
    """Whether these tiles, in this order, are a set or a run. Written apart from the solver, to judge it."""
    okey = okey_of(indicator)
    faces = [(n, okey if tile == "f" else tile) for n, tile in enumerate(group) if tile != okey]
    colours, numbers = [face[0] for _, face in faces], [int(face[1:]) for _, face in faces]
    a_set = len(group) <= 4 and len(set(numbers)) == 1 and len(set(colours)) == len(colours)
    a_run = len(set(colours)) == 1 and any(
        all((start + n - 1) % 13 + 1 == int(face[1:]) for n, face in faces)
        for start in range(1, 16 - len(group))
    )
    return len(group) >= 3 and (a_set or a_run)
