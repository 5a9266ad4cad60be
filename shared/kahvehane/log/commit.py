"""The stored form of a table: one message is one atomic commit.

A checkpoint is a commit with a snapshot of the state. A delta, which is what most turns are, has none.
"""

from collections.abc import Container
from typing import get_args

from msgspec import Raw, Struct, ValidationError, json

from kahvehane.log.receipts import Cause
from kahvehane.log.upcast import read_lifecycle_event
from kahvehane.table.events import Event, Lifecycle, Setup, TimeCharged, TurnBegan, is_lifecycle
from kahvehane.table.game import AnyGame, Audience
from kahvehane.table.state import Table
from kahvehane.table.versions import knows_rules

FORMAT = 3
REMIND_BOTS_AFTER = 2000
NO_SNAPSHOT = Raw()


class Entry(Struct, frozen=True, gc=False):
    """An event and who may see it. It stays encoded, so a gateway forwards it without knowing the game."""

    to: Audience
    event: Raw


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
    snapshot: Raw = NO_SNAPSHOT
    cause: Cause | None = None
    reseats: bool = False
    """Players change or give up places in it, so sockets get a new view instead of its events."""

    @property
    def is_delta(self) -> bool:
        return not self.snapshot


class NewerFormat(Exception):
    """A later version of Kahvehane wrote this. The work is left for an upgraded replica."""


class _Formatted(Struct):
    format: int


class _Tagged(Struct):
    type: str


_format = json.Decoder(_Formatted).decode
_commit = json.Decoder(Commit).decode
_tag = json.Decoder(_Tagged).decode
MILESTONES = frozenset(get_args(Lifecycle)) - {TurnBegan, TimeCharged}
"""The events that mean the same in every game, but for the two of every turn."""
_MILESTONE_TAGS = {kind.__struct_config__.tag for kind in MILESTONES}


def require_known_format(data: bytes, newest: int = FORMAT) -> None:
    if (found := _format(data).format) > newest:
        raise NewerFormat(f"the message has format {found}, and this version reads up to {newest}")


def require_known_rules(game: AnyGame, setup: Setup) -> None:
    if not knows_rules(game, setup):
        raise NewerFormat(
            f"the table is played under version {setup.rules} of {game.name} and version {setup.lifecycle} "
            "of the lifecycle, and this release does not know them both"
        )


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


def wake_of(table: Table, time: int) -> int | None:
    if table.awaits_reveal:
        return time
    return time + REMIND_BOTS_AFTER if table.awaits_computer else table.reminder or table.deadline


def tag_of(event: Raw) -> str:
    return _tag(event).type


def tagged(commit: Commit, tags: Container[str]) -> list[Raw]:
    """The commit's events of these types, still encoded."""
    return [each.event for each in commit.events if tag_of(each.event) in tags]


def milestones(commit: Commit) -> list[Lifecycle]:
    return [] if commit.is_delta else list(map(read_lifecycle_event, tagged(commit, _MILESTONE_TAGS)))


def turn_begun_in(delta: Commit) -> TurnBegan | None:
    """Nothing follows a turn's beginning in its commit, since the turn waits for its player."""
    last = delta.events[-1].event
    event = read_lifecycle_event(last) if tag_of(last) == TurnBegan.__struct_config__.tag else None
    return event if isinstance(event, TurnBegan) else None
