"""The signed record of a tournament, and what it takes from the records of its tables."""

import hashlib
from functools import reduce
from typing import Any

from msgspec import Struct, json

from kahvehane.records.signing import canonical
from kahvehane.records.table import Signature
from kahvehane.table.events import Outcome, Setup
from kahvehane.tournament.events import TournamentEvent
from kahvehane.tournament.results import TableEnding

TOURNAMENT_RECORD_FORMAT = 1


class TournamentCommit(Struct, frozen=True, gc=False):
    version: int
    at: int
    events: list[TournamentEvent]


class TournamentRecord(Struct, frozen=True, omit_defaults=True):
    format: int
    tournament: str
    commits: list[TournamentCommit]
    signature: Signature | None = None


class _Fairness(Struct):
    contributions: list[str | None]


class _Ending(Struct):
    setup: Setup
    outcome: Outcome
    fairness: _Fairness


def ending_in(table_record: bytes) -> TableEnding:
    document = json.decode(table_record)
    ending = json.decode(table_record, type=_Ending)
    events = [each["event"] for commit in document["commits"] for each in commit["events"]]
    absent = reduce(_absent_after, events, set[int]())
    came = [bool(each) for each in ending.fairness.contributions]
    digest = hashlib.sha256(canonical(document)).hexdigest()
    return TableEnding(
        ending.outcome, came, [seat in absent for seat in range(len(came))], ending.setup.teams, digest
    )


def _absent_after(absent: set[int], event: dict[str, Any]) -> set[int]:
    if event["type"] == "stood_in":
        return absent | {event["seat"]}
    return absent - {event["seat"]} if event["type"] == "returned" else absent
