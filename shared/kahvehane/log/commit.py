"""The stored form of a table: one message is one atomic commit."""

from collections.abc import Iterable
from functools import cache
from typing import Any, Generic, TypeVar, get_args

from msgspec import Raw, Struct, ValidationError, json

from kahvehane.table.draft import Draft
from kahvehane.table.events import Event, Lifecycle, TimeCharged, TurnBegan, is_lifecycle
from kahvehane.table.game import AnyGame, Audience
from kahvehane.table.state import Table

FORMAT = 1
REMIND_BOTS_AFTER = 2000
S = TypeVar("S")


class Entry(Struct, frozen=True, gc=False):
    """An event and who may see it. It stays encoded, so a gateway forwards it without knowing the game."""

    to: Audience
    event: Raw


class Cause(Struct, frozen=True):
    """The player's command that a commit answers."""

    seat: int
    id: str


class Commit(Struct, frozen=True, omit_defaults=True, gc=False):
    format: int
    table: str
    version: int
    """Counts a table's commits from 1."""
    at: int
    """Wall time, in milliseconds since 1970. For people to read; no rule uses it."""
    time: int
    """Play time."""
    events: tuple[Entry, ...]
    wake: int | None
    """The play time at which the referee next wants a tick."""
    snapshot: Raw
    cause: Cause | None = None


class Receipt(Struct, frozen=True, array_like=True):
    id: str
    version: int


class Snapshot(Struct, Generic[S], frozen=True):
    """Only a cache: folding the commits gives the same."""

    table: Table
    state: S
    receipts: dict[int, Receipt]
    """Each seat's last accepted command, so that a repeat of it gets the same answer."""


class NewerFormat(Exception):
    """A later version of Kahvehane wrote this commit."""


class _Formatted(Struct):
    format: int


class _Tagged(Struct):
    type: str


_format = json.Decoder(_Formatted).decode
_commit = json.Decoder(Commit).decode
_tag = json.Decoder(_Tagged).decode
_lifecycle = json.Decoder(Lifecycle).decode
_MILESTONES = {kind.__struct_config__.tag for kind in set(get_args(Lifecycle)) - {TurnBegan, TimeCharged}}


def require_known_format(data: bytes) -> None:
    if (found := _format(data).format) > FORMAT:
        raise NewerFormat(f"the commit has format {found}, and this version reads up to {FORMAT}")


def read_commit(data: bytes) -> Commit:
    try:
        commit = _commit(data)
    except ValidationError:
        require_known_format(data)  # which is the better explanation, if it applies
        raise
    if commit.format > FORMAT:
        require_known_format(data)
    return commit


def audience_of(game: AnyGame, event: Event) -> Audience:
    return "all" if is_lifecycle(event) else game.audience(event)


def entry(game: AnyGame, event: Event) -> Entry:
    return Entry(audience_of(game, event), Raw(json.encode(event)))


def commit_of(
    draft: Draft, version: int, at: int, receipts: dict[int, Receipt], cause: Cause | None = None
) -> Commit:
    return Commit(
        format=FORMAT,
        table=draft.table.id,
        version=version,
        at=at,
        time=draft.now.time,
        events=tuple([entry(draft.game, event) for event in draft.events]),
        wake=wake_of(draft.table, draft.now.time),
        snapshot=Raw(json.encode(Snapshot(draft.table, draft.state, receipts))),
        cause=cause,
    )


def wake_of(table: Table, time: int) -> int | None:
    if table.awaits_reveal:
        return time
    return time + REMIND_BOTS_AFTER if table.awaits_computer else table.reminder or table.deadline


def milestones(commit: Commit) -> list[Lifecycle]:
    """The events that mean the same in every game, but for the two of every turn. Most commits have none."""
    return [_lifecycle(each.event) for each in commit.events if _tag(each.event).type in _MILESTONES]


def read_events(game: AnyGame, encoded: Iterable[Raw]) -> list[Event]:
    return list(map(_event_decoder(game.event_type).decode, encoded))


def read_snapshot(game: AnyGame, commit: Commit) -> Snapshot[Any]:
    return _snapshot_decoder(game.state_type).decode(commit.snapshot)  # type: ignore[arg-type]


def read_table(commit: Commit) -> Table:
    """The public part of the snapshot, for a reader that knows no game."""
    return _snapshot_decoder(Raw).decode(commit.snapshot).table


@cache
def _event_decoder(own: Any) -> json.Decoder[Event]:
    return json.Decoder(Lifecycle | own)


@cache
def _snapshot_decoder(state: Any) -> json.Decoder[Snapshot[Any]]:
    return json.Decoder(Snapshot[state])
