from functools import partial
from pathlib import Path

from kahvehane.config.lifetimes import PRUNE_EVERY
from kahvehane.contracts import fairness, portal, rewards, rooms, table_lists, timelines
from kahvehane.log.archived_results import ARCHIVED_RESULT, ARCHIVED_RESULTS_AFTER
from kahvehane.log.results import EVERY_RESULT
from kahvehane.log.tables import ARCHIVED_AMONG, ARCHIVED_HEAD
from kahvehane.runtime.database import database_of
from kahvehane.runtime.keys import read_keys
from kahvehane.runtime.service import running
from kahvehane.table.ids import TableId
from kahvehane_archive.reader import ArchiveReader
from kahvehane_projections.dice import DiceCount, dice_statistics
from kahvehane_projections.feed import entries_after
from kahvehane_projections.gauges import COUNT_EVERY, update_gauges
from kahvehane_projections.live_news import announce_tables
from kahvehane_projections.my_tables import TablesByPlayer
from kahvehane_projections.records import Records
from kahvehane_projections.rewards.annulments import Annulments
from kahvehane_projections.rewards.boards import Boards
from kahvehane_projections.rewards.ledger import Ledger
from kahvehane_projections.rewards.queries import RewardQueries
from kahvehane_projections.rewards.result_publisher import ResultPublisher
from kahvehane_projections.rewards.wins import wins_of
from kahvehane_projections.timelines import read_end_of_timeline
from kahvehane_projections.usage import days_played, usage_since


async def main() -> None:
    async with running("projections") as service:
        database = await database_of(service)
        bus = service.bus
        tables = TablesByPlayer(database)
        queries = RewardQueries(database)
        boards = Boards(database, service.settings)
        await service.serve(table_lists.TABLES_OF, tables.tables_of)
        await service.serve(table_lists.EVER_SEATED, tables.ever_seated)
        await service.serve(table_lists.IN_PLAY, tables.in_play)
        await service.serve(rooms.ROOM_SCORES, tables.room_scores)
        archive = ArchiveReader(await database_of(service, 2, schema="archive"), service.settings.archive_url)
        await service.serve(ARCHIVED_HEAD, lambda table: archive.head(TableId.parse(table)))
        await service.serve(ARCHIVED_AMONG, archive.among)
        await service.serve(ARCHIVED_RESULT, archive.result_on)
        await service.serve(ARCHIVED_RESULTS_AFTER, archive.results_after)
        keys = read_keys(Path(service.settings.required("signing_key_file")), "signing")
        records = Records(database, bus, keys, archive)
        dice = DiceCount(database, bus, archive)
        await service.serve(fairness.RECORD, records.part)
        await service.serve(fairness.TOURNAMENT_RECORD, records.of_tournament)
        await service.serve(fairness.EXPORT, records.export)
        await service.serve(fairness.KEYS, records.public_keys)
        await service.serve(fairness.DICE, lambda _: dice_statistics(database))
        await service.serve(rewards.REWARDS, queries.rewards)
        await service.serve(rewards.ANNULLED_AMONG, queries.annulled_among)
        await service.serve(rewards.RATING, queries.rating)
        await service.serve(rewards.BY_RATING, queries.by_rating)
        await service.serve(rewards.PROFILE, queries.profile)
        await service.serve(rewards.MATCHES, queries.matches)
        await service.serve(rewards.BOARD, boards.board)
        await service.serve(rewards.RANKING, boards.ranking)
        await service.serve(fairness.RECORDED_TABLES, queries.recorded_tables)
        await service.serve(rewards.WINS, partial(wins_of, database, bus))
        await service.serve(rewards.ANNUL, Annulments(database, bus, archive).annul_some)
        await service.serve(timelines.TIMELINE, partial(read_end_of_timeline, bus, archive))
        await service.serve(portal.FEED_ENTRIES, partial(entries_after, database))
        await service.serve(portal.USAGE, partial(usage_since, database, service.settings.timezone))
        await service.serve(portal.DAYS_PLAYED, partial(days_played, database))
        publisher = ResultPublisher(bus, service.settings, archive)
        announce = partial(announce_tables, bus)
        await service.consume(tables.follow, announce, publisher.follow, dice.follow, deltas=True)
        service.every(PRUNE_EVERY, dice.prune)
        service.every(COUNT_EVERY, lambda: update_gauges(database))
        ledger = Ledger(database, bus, archive)
        await service.follow(ledger.catch_up, after=EVERY_RESULT, at_least_every=5, rest=0.5)
