"""The record of a finished table: its events, and what is needed to check its luck. See docs/records.md."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any, Generic, TypeVar

from msgspec import Meta, Raw, Struct, ValidationError, json
from msgspec.structs import replace

from kahvehane.log.commit import Commit, tagged
from kahvehane.log.fold import replay
from kahvehane.log.upcast import read_events
from kahvehane.table.events import Event, Lifecycle, Outcome, Setup
from kahvehane.table.game import AnyGame, Audience
from kahvehane.table.state import Table

RECORD_FORMAT = 1
E = TypeVar("E")
Fairness = Annotated[
    dict[str, Any],
    Meta(
        description="A summary of the luck. Each game adds its own part, such as `rolls` or `deals`.",
        extra_json_schema={"required": ["scheme", "table", "commitment", "seed", "contributions"]},
    ),
]


class RecordedSeat(Struct, frozen=True):
    player: str
    computer: bool


class RecordedEvent(Struct, Generic[E], frozen=True, gc=False):
    """An event, and who could see it while the table was live."""

    to: Audience
    event: E


class RecordedCommit(Struct, Generic[E], frozen=True, gc=False):
    """Events that happened at once. `at` is wall time and `time` is play time, both in milliseconds."""

    version: int
    at: int
    time: int
    events: list[RecordedEvent[E]]


class Signature(Struct, frozen=True):
    """Ed25519, in hex, over the canonical encoding of the record without this field."""

    key: str
    value: str


class Record(Struct, Generic[E], frozen=True, omit_defaults=True):
    format: int
    table: str
    game: str
    setup: Setup
    seats: list[RecordedSeat]
    outcome: Outcome | None
    fairness: Fairness
    commits: list[RecordedCommit[E]]
    signature: Signature | None = None

    def events(self) -> list[E]:
        return [each.event for commit in self.commits for each in commit.events]


class _Opening(Struct):
    setup: Raw


class _Ending(Struct):
    outcome: Raw


def recorded(game: AnyGame, commit: Commit | RecordedCommit[Raw]) -> RecordedCommit[Event]:
    """With its events decoded, and brought up to date."""
    audiences = [each.to for each in commit.events]
    events = read_events(game, (each.event for each in commit.events))
    entries = list(map(RecordedEvent, audiences, events))
    return RecordedCommit(commit.version, commit.at, commit.time, entries)


def record_of(game: AnyGame, commits: Sequence[Commit]) -> Record[Any]:
    """Its events, setup and outcome are the stored bytes, so every release encodes the same record.

    What follows the reveal, such as the offer of a rematch, is left out: a record never changes.
    """
    version, table = next(
        (n, each.table) for n, each in enumerate(replay(game, commits), 1) if each.table.seed
    )
    kept = commits[:version]
    [opening] = tagged(kept[0], {"opened"})
    ending = next(event for commit in reversed(kept) for event in tagged(commit, {"ended"}))
    return replace(
        build_record(game, table, [recorded(game, each) for each in kept]),
        setup=json.decode(opening, type=_Opening).setup,
        outcome=json.decode(ending, type=_Ending).outcome,
        commits=[_as_stored(each) for each in kept],
    )


def _as_stored(commit: Commit) -> RecordedCommit[Raw]:
    events = [RecordedEvent(each.to, each.event) for each in commit.events]
    return RecordedCommit(commit.version, commit.at, commit.time, events)


def decode_record(game: AnyGame, data: bytes) -> Record[Event]:
    try:
        return json.decode(data, type=_record_type(game.event_type))
    except ValidationError:  # it may hold old events, which take the slower way
        stored: Record[Any] = json.decode(data, type=Record[Raw])
        return replace(stored, commits=[recorded(game, each) for each in stored.commits])


def build_record(game: AnyGame, table: Table, commits: list[RecordedCommit[Event]]) -> Record[Event]:
    """`table` is as the commits leave it."""
    return Record(
        format=RECORD_FORMAT,
        table=table.id,
        game=game.name,
        setup=table.setup,
        seats=[RecordedSeat(seat.player, seat.computer) for seat in table.seats],
        outcome=table.outcome,
        fairness={
            "scheme": "kahvehane/1",
            "table": table.id,
            "commitment": table.commitment,
            "seed": table.seed,
            "contributions": [seat.contribution for seat in table.seats],
            **game.evidence([each.event for commit in commits for each in commit.events]),
        },
        commits=commits,
    )


@cache
def _record_type(own: Any) -> type[Record[Event]]:
    kind: type[Record[Event]] = Record[Lifecycle | own]
    return kind
