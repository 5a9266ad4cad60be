"""Rebuilding a table from its events alone."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec import Raw, json
from msgspec.structs import replace

from kahvehane.log.commit import Commit, require_known_rules
from kahvehane.log.receipts import with_receipt
from kahvehane.log.snapshot import Snapshot, snapshot_of
from kahvehane.log.upcast import read_events
from kahvehane.table.draft import fold
from kahvehane.table.events import Opened
from kahvehane.table.game import AnyGame
from kahvehane.table.state import opened


def replay(
    game: AnyGame, commits: Iterable[Commit], snapshot: Snapshot[Any] | None = None
) -> Iterator[Snapshot[Any]]:
    """The table after each commit, from its opening or from `snapshot`. No commit's own snapshot is used."""
    for commit in commits:
        events = read_events(game, (each.event for each in commit.events))
        if snapshot is None:
            first = events[0]
            if not isinstance(first, Opened):
                raise ValueError(f"the log of {commit.table} does not begin with its opening")
            require_known_rules(game, first.setup)
            snapshot = snapshot_of(game, opened(first), game.start(first.setup), {})
        table, state = fold(game, snapshot.table, snapshot.state, events)
        snapshot = snapshot_of(
            game, table, state, with_receipt(snapshot.receipts, commit.cause, commit.version)
        )
        yield snapshot


def with_snapshots(game: AnyGame, commits: Sequence[Commit]) -> list[Commit]:
    """A whole table's commits, each with its snapshot made again."""
    snapshots = (Raw(json.encode(each)) for each in replay(game, commits))
    return [replace(commit, snapshot=snapshot) for commit, snapshot in zip(commits, snapshots, strict=True)]
