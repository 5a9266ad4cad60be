import asyncio
from types import SimpleNamespace

from kahvehane.messaging.bus import Unavailable
from kahvehane.referee import dice_batcher
from kahvehane.referee.dice_batcher import DiceBatcher
from kahvehane.table.game import Luck


async def test_draws_that_travel_together_come_back_as_each_would_alone_and_a_lost_key_stops_no_other(
    site, seats, monkeypatch
):
    monkeypatch.setattr(dice_batcher, "DICE_TIMEOUT", 8)
    table, lucks = seats[0].table, [Luck(f"trial:{n}", (256,) * 4) for n in range(250)]
    lost = SimpleNamespace(id=table.id, key="lost", contributions=table.contributions)
    async with site.bus() as bus:
        dice = DiceBatcher(bus)
        alone = [await dice.draw(table, luck) for luck in lucks]

        failed, *together = await asyncio.gather(
            dice.draw(lost, lucks[0]), *(dice.draw(table, luck) for luck in lucks), return_exceptions=True
        )

    assert isinstance(failed, Unavailable)
    assert together == alone
    assert len(set(map(tuple, alone))) > 200
