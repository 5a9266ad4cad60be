"""The audit itself. It reads the log once, and can run while people play."""

from collections.abc import AsyncIterator, Callable
from contextlib import closing
from datetime import date
from typing import Any, Literal, NamedTuple

from msgspec import DecodeError, Struct, json

from kahvehane.config import installed
from kahvehane.config.settings import Settings
from kahvehane.contracts.fairness import DiceStatistics
from kahvehane.contracts.text import escaped
from kahvehane.log.commit import Commit, NewerFormat, milestones, read_commit
from kahvehane.log.playtime import Heartbeat, PlayTime
from kahvehane.log.results import Result, ResultLog
from kahvehane.log.shards import consumer_positions, shards_of
from kahvehane.log.streams import stream_of
from kahvehane.log.tables import StoredCommit
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.outage import is_outage
from kahvehane.records.table import Record, build_record, record_of
from kahvehane.runtime.database import Database
from kahvehane.table.events import Seated
from kahvehane.table.ids import TableId
from kahvehane.table.state import Table
from kahvehane_archive.files import DamagedFile
from kahvehane_archive.reader import ArchiveReader
from kahvehane_archive.result_index import faults_in_result_files
from kahvehane_audit.faults import Fault
from kahvehane_audit.log.projections import AUDIT, ProjectionComparison
from kahvehane_audit.log.spool import CommitSpool
from kahvehane_audit.log.tables import BadSnapshot, examine
from kahvehane_audit.log.tournaments import faults_in_tournaments
from kahvehane_projections.dice import statistics_of
from kahvehane_projections.rebuild import SCHEMA, ShadowProjections, scratch
from kahvehane_projections.rewards.rules import day_of

OVERDUE_AFTER = 30_000
SUSPICIOUS_P = 1e-6


class Finding(Struct, frozen=True):
    kind: Literal[
        "unreadable",
        "rules",
        "snapshot",
        "stuck",
        "unrevealed",
        "result",
        "record",
        "projection",
        "dice",
        "tournament",
        "archive",
    ]
    table: str | None
    detail: str


class TableFilter(NamedTuple):
    """Which tables. The days are those on which a table opened."""

    since: date | None = None
    until: date | None = None
    player: str | None = None
    table: str | None = None


class Audit:
    """One run of the audit."""

    def __init__(
        self,
        bus: Bus,
        index: Database,
        settings: Settings,
        choice: TableFilter,
        progress: Callable[[int], object],
    ) -> None:
        """`progress` hears of each commit twice: as it is read, and as it is checked."""
        self.tables = self.commits = 0
        self._bus = bus
        self._damaged: list[DamagedFile] = []
        self._archive = ArchiveReader(index, settings.archive_url, on_damage=self._damaged.append)
        self._settings = settings
        self._choice = choice
        self._progress = progress
        self._rolls = [0] * 36
        self._beat = Heartbeat(0, 0, 0)

    @property
    def dice(self) -> DiceStatistics:
        return statistics_of(self._rolls)

    async def findings(self) -> AsyncIterator[Finding]:
        async with scratch(self._settings.database_url, AUDIT) as (connection, store):
            # In this order, whatever is older than the one before is surely in the one after.
            self._beat = (await PlayTime.follow(self._bus)).beat
            handled = await self._handled()
            comparison = ProjectionComparison(connection)
            position = await comparison.freeze()
            shadow = ShadowProjections(store, self._bus, self._archive)
            with closing(CommitSpool()) as spool:

                def keep(batch: list[StoredCommit]) -> None:
                    spool.add(batch)
                    self._progress(len(batch))

                await shadow.catch_up(keep)
                for fault in self._damaged:
                    yield Finding("archive", None, str(fault))
                async for problem in faults_in_result_files(self._archive):
                    yield Finding("archive", None, problem)
                await shadow.ledger.catch_up(until=position)
                for sequence, cause in shadow.ledger.passed_over.items():
                    yield Finding("result", None, f"entry {sequence} of the results is unusable: {cause!a}")
                for table, sequence, stored in spool.tables():
                    async for finding in self._of_table(
                        table, stored, comparison, sequence <= handled.get(int(table.partition("-")[0]), 0)
                    ):
                        yield finding
                    self._progress(len(stored))
            async for at, detail in comparison.differences(
                self._choice == TableFilter(), self._choice.player
            ):
                yield Finding("projection", at, detail)
        if self._choice == TableFilter():
            forgotten = await self._archive.forgotten()
            async for tournament, detail in faults_in_tournaments(self._bus, self._archive, forgotten):
                yield Finding("tournament", None, f"{tournament}: {detail}")
        if (test := self.dice.pairs_test) and test.p < SUSPICIOUS_P:
            yield Finding("dice", None, f"fair dice are this uneven with a chance of {test.p:.1e}")

    async def _handled(self) -> dict[int, int]:
        """In each shard, the sequence up to which the projections service has dealt with every commit."""
        return {
            shard: (await consumer_positions(self._bus, stream_of(shard))).get(SCHEMA, 0)
            for shard in await shards_of(self._bus)
        }

    async def _of_table(
        self, name: str, stored: list[bytes], comparison: ProjectionComparison, settled: bool
    ) -> AsyncIterator[Finding]:
        if self._choice.table not in (None, name):
            return
        try:
            table_id = TableId.parse(name)
            commits = list(map(read_commit, stored))
            if not self._is_chosen(commits):
                return
            self.tables = self.tables + 1
            self.commits = self.commits + len(commits)
            await comparison.note(name, settled)
            table, entries = examine(table_id, commits)
        except (Fault, BadSnapshot) as fault:
            yield Finding("rules" if isinstance(fault, Fault) else "snapshot", name, str(fault))
        except Exception as fault:
            if is_outage(fault) or isinstance(fault, NewerFormat):
                raise
            yield Finding("unreadable", name, escaped(str(fault)))
        else:
            game = installed.game(table_id.game)
            for first, second in build_record(game, table, entries).fairness.get("rolls", ()):
                self._rolls[6 * first + second - 7] += 1
            now = self._beat.moment(table_id.clock).time
            if (wake := commits[-1].wake) is not None and (late := now - wake) > OVERDUE_AFTER:
                kind: Literal["unrevealed", "stuck"] = "unrevealed" if table.awaits_reveal else "stuck"
                yield Finding(kind, name, f"it has been {table.phase} and overdue for {late // 1000} s")
            if detail := await self._about_result(table, settled):
                yield Finding("result", name, detail)
            kept = await comparison.stored_record(name) if table.seed else None
            if kept and not _says_the_same(kept, record_of(game, commits)):
                yield Finding("record", name, "the record that is served is not the one that the log gives")

    def _is_chosen(self, commits: list[Commit]) -> bool:
        since, until, player, _ = self._choice
        opened = day_of(commits[0].at, self._settings.timezone)
        in_time = (since or opened) <= opened <= (until or opened)
        seated = (
            each.player for commit in commits for each in milestones(commit) if isinstance(each, Seated)
        )
        return in_time and (not player or player in seated)

    async def _about_result(self, table: Table, settled: bool) -> str | None:
        if not table.outcome:
            return None
        if not (result := await ResultLog(self._bus, self._archive).of(table.id)):
            return "it has ended, and has no result" if settled else None
        return None if _ending(result) == _ending(table) else "its result is not how it ended"


def _ending(of: Result | Table) -> tuple[object, ...]:
    return of.outcome, of.setup, of.turns, of.restored, [(each.player, each.absent) for each in of.seats]


def _says_the_same(kept: bytes, record: Record[Any]) -> bool:
    try:
        served = json.decode(kept, type=dict[str, Any])
    except DecodeError:
        return False
    served.pop("signature", None)
    return bool(served == json.decode(json.encode(record)))
