"""The state that a checkpoint carries. It is only a cache: `fold.py` gets the same from the events.

Its version is a pair: that of the kernel's part, and the game's `state_version`. Raise one whenever an older
snapshot would decode to a wrong state. Such a snapshot is then folded again, as is one that does not decode.
"""

from functools import cache
from typing import Any, Generic, TypeVar

from msgspec import DecodeError, Raw, Struct, json
from msgspec.structs import replace

from kahvehane.log.commit import FORMAT, Commit, entry, require_known_rules, wake_of
from kahvehane.log.receipts import Cause, Receipts
from kahvehane.table.draft import Draft
from kahvehane.table.events import Filled, PlaceChosen, StoodUp, Uninvited
from kahvehane.table.game import AnyGame, optional_parts
from kahvehane.table.state import Table

S = TypeVar("S")

TABLE_VERSION = 1
_RESEATING = frozenset({StoodUp, Uninvited})
_RESEATING_TEAMS = _RESEATING | {PlaceChosen, Filled}


class Snapshot(Struct, Generic[S], frozen=True):
    table: Table
    state: S
    receipts: Receipts
    version: tuple[int, int] = (1, 1)


class UnreadableSnapshot(Exception):
    """The snapshot is damaged, or of another version, or the commit is a delta."""


class _Versioned(Struct):
    version: tuple[int, int] = (1, 1)


def snapshot_of(game: AnyGame, table: Table, state: Any, receipts: Receipts) -> Snapshot[Any]:
    return Snapshot(table, state, receipts, _version_for(game))


def checkpoint_of(
    draft: Draft, version: int, at: int, receipts: Receipts, cause: Cause | None = None
) -> Commit:
    snapshot = snapshot_of(draft.game, draft.table, draft.state, receipts)
    commit = delta_of(draft, version, at, cause)
    return replace(commit, snapshot=Raw(json.encode(snapshot)), reseats=_reseats(draft))


def delta_of(draft: Draft, version: int, at: int, cause: Cause | None = None) -> Commit:
    return Commit(
        format=FORMAT,
        table=draft.table.id,
        version=version,
        at=at,
        time=draft.now.time,
        events=tuple([entry(draft.game, event) for event in draft.events]),
        wake=wake_of(draft.table, draft.now.time),
        cause=cause,
    )


def _reseats(draft: Draft) -> bool:
    kinds = _RESEATING_TEAMS if draft.table.setup.teams else _RESEATING
    return not kinds.isdisjoint(map(type, draft.events))


def read_snapshot(game: AnyGame, commit: Commit) -> Snapshot[Any]:
    snapshot = _decoded(game.state_type, commit)
    require_known_rules(game, snapshot.table.setup)
    if snapshot.version != _version_for(game):
        raise UnreadableSnapshot(f"the snapshot in commit {commit.version} has version {snapshot.version}")
    return snapshot


def read_table(commit: Commit) -> Table:
    """The public part of the snapshot, for a reader that knows no game."""
    snapshot = _decoded(Raw, commit)
    if snapshot.version[0] != TABLE_VERSION:
        raise UnreadableSnapshot(f"the snapshot in commit {commit.version} has version {snapshot.version}")
    return snapshot.table


def is_of_another_version(game: AnyGame, commit: Commit) -> bool:
    """Tells a snapshot that another release wrote from one that is damaged."""
    try:
        return json.decode(commit.snapshot, type=_Versioned).version != _version_for(game)
    except DecodeError:
        return False


def _version_for(game: AnyGame) -> tuple[int, int]:
    return TABLE_VERSION, optional_parts(game).state_version


def _decoded(state: Any, commit: Commit) -> Snapshot[Any]:
    try:
        return _decoder(state).decode(commit.snapshot)
    except DecodeError as fault:
        raise UnreadableSnapshot(f"the snapshot in commit {commit.version} is damaged: {fault}") from None


@cache
def _decoder(state: Any) -> json.Decoder[Snapshot[Any]]:
    return json.Decoder(Snapshot[state])
