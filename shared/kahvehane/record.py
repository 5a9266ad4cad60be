"""The record of a finished table: its events, and what is needed to check its luck."""

from typing import Any

from msgspec import Struct

from kahvehane.log.commit import Commit, Entry, read_events
from kahvehane.log.fold import replay
from kahvehane.table.events import Event, Outcome, Setup
from kahvehane.table.game import AnyGame

RECORD_FORMAT = 1


class RecordedSeat(Struct, frozen=True):
    player: str
    computer: bool


class RecordedCommit(Struct, frozen=True):
    version: int
    at: int
    time: int
    events: tuple[Entry, ...]


class Record(Struct, frozen=True):
    format: int
    table: str
    game: str
    setup: Setup
    seats: list[RecordedSeat]
    outcome: Outcome | None
    fairness: dict[str, Any]
    commits: list[RecordedCommit]

    def events(self, game: AnyGame) -> list[Event]:
        return read_events(game, (each.event for commit in self.commits for each in commit.events))


def record_of(game: AnyGame, commits: list[Commit]) -> Record:
    *_, last = replay(game, commits)
    table = last.table
    events = read_events(game, (each.event for commit in commits for each in commit.events))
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
            **game.evidence(events),
        },
        commits=[RecordedCommit(each.version, each.at, each.time, each.events) for each in commits],
    )
