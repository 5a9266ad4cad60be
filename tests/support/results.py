"""Results with no table behind them."""

import secrets
from datetime import datetime

from msgspec.structs import replace

from kahvehane.config import installed
from kahvehane.log.results import Result, ResultLog, ResultSeat, RewardSettings
from kahvehane.table.events import Outcome
from kahvehane.table.ids import TableId
from tests.support.people import rewards_of

TERMS = RewardSettings(win=10, finish=2, daily_matches=5, early_turns=5, timezone="Europe/Istanbul")
DAY = 86_400_000


def at(moment):
    return int(1000 * datetime.fromisoformat(moment).timestamp())


def result(ranks=(1, 2), players="abcd", reason="played", turns=50, at=0, seats=None, **setup):
    game = installed.game("okey" if len(ranks) == 4 else "tavla")
    return Result(
        table=str(TableId.new(0, game.name, "live", secrets.token_bytes(12))),
        ended_at=at,
        setup=replace(game.setup({}, game.settings_type(), None), **setup),
        seats=seats or tuple(ResultSeat(player, registered=True) for player in players[: len(ranks) or 2]),
        outcome=Outcome(reason, ranks),
        turns=turns,
        terms=TERMS,
    )


async def append(site, client, results):
    async with site.bus() as bus:
        for each in results:
            await ResultLog(bus).append(each)
    return [await rewards_of(client, each.table) for each in results]
