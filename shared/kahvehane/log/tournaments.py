"""A tournament's log: one subject, and one message for each commit. It is short, so it has no snapshots."""

import re
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import NamedTuple

from msgspec import DecodeError, Struct, json

from kahvehane.log.commit import require_known_format
from kahvehane.log.streams import TOURNAMENT_STREAM, Stored, read_last, read_next, write_after
from kahvehane.messaging.bus import Bus
from kahvehane.refusal import Refused
from kahvehane.tournament.events import TournamentEvent

FORMAT = 1
SPELLING = re.compile("[a-z2-7]{20}")
EVERY_TOURNAMENT = "tournament.>"


class StoredCommit(Struct, frozen=True, gc=False):
    format: int
    tournament: str
    version: int
    at: int
    events: list[TournamentEvent]


class Entry(NamedTuple):
    sequence: int
    commit: StoredCommit


class _Addressed(Struct):
    tournament: str


_decode = json.Decoder(StoredCommit).decode


def no_such_tournament() -> Refused:
    return Refused("no_such_tournament", "there is no tournament with this id")


def read_commit(data: bytes) -> StoredCommit:
    require_known_format(data, FORMAT)
    return _decode(data)


def _subject_of(tournament: str) -> str:
    if not SPELLING.fullmatch(tournament):
        raise no_such_tournament()
    return f"tournament.{tournament}"


class TournamentLog:
    """The commits of all tournaments."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus

    async def append(self, commit: StoredCommit, after: int) -> int:
        """Raises `Conflict` unless `after` is still the sequence of its last commit."""
        return await write_after(self._bus, _subject_of(commit.tournament), after, json.encode(commit))

    async def first(self, tournament: str) -> StoredCommit:
        return _found(await read_next(self._bus, TOURNAMENT_STREAM, _subject_of(tournament), 0))

    async def last(self, tournament: str) -> StoredCommit:
        return _found(await read_last(self._bus, TOURNAMENT_STREAM, _subject_of(tournament)))

    async def after(self, sequence: int, tournament: str | None = None) -> AsyncIterator[Entry]:
        """Those of one tournament, or of all, until none is left."""
        subject = EVERY_TOURNAMENT if tournament is None else _subject_of(tournament)
        while stored := await read_next(self._bus, TOURNAMENT_STREAM, subject, sequence):
            yield Entry(stored.seq, read_commit(stored.data))
            sequence = stored.seq

    async def changed_after(self, sequence: int) -> tuple[list[str], int]:
        """The tournaments that have later commits, readable or not, and the last sequence."""
        changed = {}
        while stored := await read_next(self._bus, TOURNAMENT_STREAM, EVERY_TOURNAMENT, sequence):
            sequence = stored.seq
            with suppress(DecodeError):
                changed[json.decode(stored.data, type=_Addressed).tournament] = sequence
        return list(changed), sequence


def _found(stored: Stored | None) -> StoredCommit:
    if not stored:
        raise no_such_tournament()
    return read_commit(stored.data)
