"""One table's commits: do they follow from the rules, and do their snapshots follow from them?"""

from kahvehane import installed
from kahvehane.ids import TableId
from kahvehane.log.commit import Commit, Receipt, Snapshot, read_snapshot, wake_of
from kahvehane.log.fold import with_receipt
from kahvehane.record import RecordedCommit, recorded
from kahvehane.table.events import Event, Revealed
from kahvehane.table.state import Table
from kahvehane_audit.umpire import Umpire


class BadSnapshot(Exception):
    pass


def examine(table: TableId, commits: list[Commit]) -> tuple[Table, list[RecordedCommit[Event]]]:
    """The table as its events leave it, and its commits up to the reveal. Raises `Fault` or `BadSnapshot`."""
    game = installed.game(table.game)
    entries = [recorded(game, each) for each in commits]
    reveals = (
        (n, each.event.seed)
        for n, entry in enumerate(entries, 1)
        for each in entry.events
        if isinstance(each.event, Revealed)
    )
    kept, seed = next(reveals, (len(entries), None))
    umpire = Umpire(game, seed)
    receipts: dict[int, Receipt] = {}
    for commit, entry in zip(commits, entries, strict=True):
        umpire.follow(entry)
        receipts = with_receipt(receipts, commit.cause, commit.version)
        if not commit.table == umpire.table.id == str(table):
            raise BadSnapshot(f"commit {commit.version} names another table")
        if read_snapshot(game, commit) != Snapshot(umpire.table, umpire.state, receipts):
            raise BadSnapshot(f"the snapshot in commit {commit.version} is not the fold of the events")
        if commit.wake != wake_of(umpire.table, commit.time):
            raise BadSnapshot(f"commit {commit.version} asks to be woken at the wrong time")
    return umpire.table, entries[:kept]
