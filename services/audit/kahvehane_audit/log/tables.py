"""One table's commits: do they follow from the rules, and do their snapshots follow from them?"""

from typing import Any

from kahvehane.config import installed
from kahvehane.contracts.text import escaped
from kahvehane.log.checkpoints import ticks_in_time
from kahvehane.log.commit import MILESTONES, Commit, milestones, require_known_rules, wake_of
from kahvehane.log.receipts import Receipts, with_receipt
from kahvehane.log.snapshot import (
    Snapshot,
    UnreadableSnapshot,
    is_of_another_version,
    read_snapshot,
    snapshot_of,
)
from kahvehane.records.table import RecordedCommit, recorded
from kahvehane.table.events import Event, Opened, Revealed
from kahvehane.table.game import AnyGame
from kahvehane.table.ids import TableId
from kahvehane.table.state import Table
from kahvehane_audit.commit_verifier import CommitVerifier


class BadSnapshot(Exception):
    pass


def examine(table: TableId, commits: list[Commit]) -> tuple[Table, list[RecordedCommit[Event]]]:
    """The table as its events leave it, and its commits up to the reveal. Raises `Fault` or `BadSnapshot`."""
    game = installed.game(table.game)
    for event in milestones(commits[0]):
        if isinstance(event, Opened):
            require_known_rules(game, event.setup)
    entries = [recorded(game, each) for each in commits]
    reveals = (
        (n, each.event.seed)
        for n, entry in enumerate(entries, 1)
        for each in entry.events
        if isinstance(each.event, Revealed)
    )
    kept, seed = next(reveals, (len(entries), None))
    verifier = CommitVerifier(game, seed)
    receipts: Receipts = {}
    checkpoint = commits[0]
    for commit, entry in zip(commits, entries, strict=True):
        verifier.follow(entry)
        receipts = with_receipt(receipts, commit.cause, commit.version)
        if not commit.table == verifier.table.id == str(table):
            raise BadSnapshot(f"commit {commit.version} names another table")
        if commit.is_delta:
            _check_delta(commit, entry, checkpoint)
        else:
            checkpoint = commit
            _check_snapshot(game, commit, snapshot_of(game, verifier.table, verifier.state, receipts))
        # Release 2 stored a wake-up for the computer at a table that was called off in mid-turn.
        ended_in_a_turn = verifier.table.seed and verifier.table.turn
        if commit.wake != wake_of(verifier.table, commit.time) and not ended_in_a_turn:
            raise BadSnapshot(f"commit {commit.version} asks to be woken at the wrong time")
    return verifier.table, entries[:kept]


def _check_delta(delta: Commit, entry: RecordedCommit[Event], checkpoint: Commit) -> None:
    has_milestones = any(type(each.event) in MILESTONES for each in entry.events)
    if has_milestones or not ticks_in_time(checkpoint.wake, delta.wake, delta.time):
        raise BadSnapshot(f"commit {delta.version} is a delta, and had to be a checkpoint")


def _check_snapshot(game: AnyGame, commit: Commit, folded: Snapshot[Any]) -> None:
    """One of another version is never used, so it cannot be wrong."""
    try:
        if read_snapshot(game, commit) != folded:
            raise BadSnapshot(f"the snapshot in commit {commit.version} is not the fold of the events")
    except UnreadableSnapshot as fault:
        if not is_of_another_version(game, commit):
            raise BadSnapshot(escaped(str(fault))) from None
