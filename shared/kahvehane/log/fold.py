"""Rebuilding a table from its events alone."""

from collections.abc import Iterable, Iterator
from typing import Any

from kahvehane.log.commit import Cause, Commit, Receipt, Snapshot, read_events
from kahvehane.table.draft import fold
from kahvehane.table.events import Opened
from kahvehane.table.game import AnyGame
from kahvehane.table.state import opened


def with_receipt(receipts: dict[int, Receipt], cause: Cause | None, version: int) -> dict[int, Receipt]:
    return {**receipts, cause.seat: Receipt(cause.id, version)} if cause else receipts


def replay(game: AnyGame, commits: Iterable[Commit]) -> Iterator[Snapshot[Any]]:
    """The table after each commit, never looking at a stored snapshot."""
    snapshot: Snapshot[Any] | None = None
    for commit in commits:
        events = read_events(game, (each.event for each in commit.events))
        if snapshot is None:
            first = events[0]
            if not isinstance(first, Opened):
                raise ValueError(f"the log of {commit.table} does not begin with its opening")
            snapshot = Snapshot(opened(first), game.start(first.setup), {})
        table, state = fold(game, snapshot.table, snapshot.state, events)
        snapshot = Snapshot(table, state, with_receipt(snapshot.receipts, commit.cause, commit.version))
        yield snapshot
