"""Ended hands of okey and 101 with a blunder in them, whatever the model thinks of the rest."""

from itertools import count

from kahvehane.client import Client
from kahvehane_okey.rules import OKEY, Discard, Draw, yuzbir
from kahvehane_okey.rules.tiles import okey_of
from tests.support.offline_table import FAR_AHEAD, OfflineTable
from tests.support.planting import store

_SEEDS = count(310_000)


def careless_hand(game=OKEY, players=None):
    """Seat 0 is dealt an okey, and discards it at once. Everybody else discards what they draw."""
    options = {} if game is OKEY else {"hands": 1}
    draw, discard = (Draw, Discard) if game is OKEY else (yuzbir.Draw, yuzbir.Discard)
    dealt = (OfflineTable(game, seed, players, FAR_AHEAD, **options) for seed in _SEEDS)
    table = next(each for each in dealt if okey_of(each.state.felt.indicator) in each.state.racks[0])
    okey = okey_of(table.state.felt.indicator)
    while turn := table.table.turn:
        rack = table.state.racks[turn.seat]
        tile = okey if turn.seat == 0 and okey in rack else rack[-1]
        felt = table.state.felt
        moment = {"turn": turn.number, "step": int(felt.drawn) if game is OKEY else felt.step}
        table.send(turn.seat, discard(tile, **moment) if felt.drawn else draw(**moment))
    return table.revealed()


async def reviewed_hand(site, player, game=OKEY):
    """The player has seat 0 beside three guests. Returns the table's id."""
    players = [player.id]
    for name in ("Mehmet", "Zeynep", "Can"):
        async with Client(site.url) as guest:
            players.append((await guest.enter(name)).id)
    table = await store(site, careless_hand(game, players))
    await player.review(table)
    return table
