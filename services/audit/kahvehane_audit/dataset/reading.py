"""Going through the log, and the archive, for the tables that have ended."""

from collections.abc import AsyncIterator, Callable
from contextlib import closing

from kahvehane.config import installed
from kahvehane.log.commit import NewerFormat, read_commit
from kahvehane.log.fold import replay
from kahvehane.log.results import Annulment, ResultLog
from kahvehane.log.tables import Archive, TableLog
from kahvehane.messaging.bus import Bus
from kahvehane.table.ids import TableId
from kahvehane_audit.dataset.rows import Row, rows_of
from kahvehane_audit.log.spool import CommitSpool


class EndedTables:
    """A table counts once its seed is revealed, so the dataset holds nothing that is still secret."""

    def __init__(self, bus: Bus, archive: Archive, is_chosen: Callable[[int], bool]) -> None:
        """`is_chosen` is asked about the time at which a table opened."""
        self.unreadable: list[str] = []
        self._results = ResultLog(bus, archive)
        self._log = TableLog(bus, archive)
        self._is_chosen = is_chosen

    async def rows(self, progress: Callable[[int], object]) -> AsyncIterator[dict[str, list[Row]]]:
        """`progress` hears of each commit twice: as it is read, and as it is turned into rows."""
        annulled = await self._annulled()
        with closing(CommitSpool()) as spool:
            async for batch in self._log.everything({}):
                spool.add(batch)
                progress(len(batch))
            for table, _, stored in spool.tables():
                try:
                    rows = self._rows_of(table, stored, table in annulled)
                except NewerFormat:
                    raise
                except Exception:
                    self.unreadable.append(table)
                else:
                    if rows:
                        yield rows
                progress(len(stored))

    def _rows_of(self, name: str, stored: list[bytes], is_annulled: bool) -> dict[str, list[Row]] | None:
        if not self._is_chosen(read_commit(stored[0]).at):
            return None
        game = installed.game(TableId.parse(name).game)
        commits = list(map(read_commit, stored))
        for version, snapshot in enumerate(replay(game, commits), start=1):
            if snapshot.table.seed:
                return rows_of(game, snapshot.table, commits[:version], is_annulled)
        return None

    async def _annulled(self) -> set[str]:
        last = await self._results.length()
        found = set()
        position = 0
        while batch := await self._results.after(position, last):
            found |= {each.result.table for each in batch.values() if isinstance(each, Annulment)}
            position = max(batch)
        return found
