from functools import partial
from pathlib import Path

from kahvehane.messages import projections as calls
from kahvehane.runtime.database import database_of
from kahvehane.runtime.keys import read_keys
from kahvehane.runtime.lifetimes import PRUNE_EVERY
from kahvehane.runtime.service import running
from kahvehane_projections.census import COUNT_EVERY, take_census
from kahvehane_projections.dice import DiceCount, dice_statistics
from kahvehane_projections.live_news import announce_live_tables
from kahvehane_projections.my_tables import TablesByPlayer
from kahvehane_projections.records import Records
from kahvehane_projections.rewards.herald import Herald
from kahvehane_projections.rewards.honours import Honours
from kahvehane_projections.rewards.ledger import Ledger


async def main() -> None:
    async with running("projections") as service:
        database, bus = await database_of(service), service.bus
        tables, honours = TablesByPlayer(database), Honours(database, service.settings.timezone)
        await service.serve(calls.TABLES_OF, tables.tables_of)
        await service.serve(calls.EVER_SEATED, tables.ever_seated)
        await service.serve(calls.IN_PLAY, tables.in_play)
        keys = read_keys(Path(service.settings.required("signing_key_file")), "signing")
        records, dice = Records(database, bus, keys), DiceCount(database, bus)
        await service.serve(calls.RECORD, records.part)
        await service.serve(calls.EXPORT, records.export)
        await service.serve(calls.KEYS, records.public_keys)
        await service.serve(calls.DICE, lambda _: dice_statistics(database))
        await service.serve(calls.REWARDS, honours.rewards)
        await service.serve(calls.RATING, honours.rating)
        await service.serve(calls.PROFILE, honours.profile)
        await service.serve(calls.MATCHES, honours.matches)
        await service.serve(calls.BOARD, honours.board)
        herald = Herald(bus, service.settings)
        await service.consume(tables.follow, partial(announce_live_tables, bus), herald.follow, dice.follow)
        service.every(PRUNE_EVERY, dice.prune)
        service.every(COUNT_EVERY, lambda: take_census(database))
        service.keep_running(Ledger(database, bus).keep_folding)
