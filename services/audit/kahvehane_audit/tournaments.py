"""Verifying a tournament: each commit is made again from its first event, by the rules and the seed."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from msgspec import DecodeError, ValidationError, json, to_builtins

from kahvehane.contracts.text import escaped
from kahvehane.records.tournament import TOURNAMENT_RECORD_FORMAT, TournamentCommit, TournamentRecord
from kahvehane.refusal import Refused
from kahvehane.text_files import decode_text
from kahvehane.tournament import decide
from kahvehane.tournament.decide import Events
from kahvehane.tournament.draft import Draft
from kahvehane.tournament.events import (
    Corrected,
    Created,
    Decided,
    Drawn,
    Finished,
    Paired,
    Revealed,
    TournamentEvent,
    Unpaired,
)
from kahvehane.tournament.evolve import created
from kahvehane.tournament.formats import FORMATS
from kahvehane.tournament.state import Tournament
from kahvehane_audit.faults import Fault, Kind, shown
from kahvehane_audit.records import Unreadable, check_origin
from kahvehane_audit.tournament_causes import caused_by
from kahvehane_dice.rules import commitment, draw

_KINDS: dict[type, Kind] = {
    Drawn: "draw",
    Paired: "pairing",
    Unpaired: "pairing",
    Decided: "result",
    Corrected: "result",
    Finished: "ranking",
}


class Verified(NamedTuple):
    """How many of a tournament's results came about in each way."""

    at_tables: int
    held_to_record: int
    reported: int
    corrections: int


def verify_tournament(
    data: bytes, keys: Collection[str] | None = None, tables: Mapping[str, bytes] = {}
) -> Verified:
    """`tables` holds any records of its tables, by id. Raises `Fault` or `Unreadable`."""
    text = decode_text(data)
    try:
        record = json.decode(text, type=TournamentRecord)
    except (DecodeError, ValidationError) as fault:
        raise Unreadable(f"it is not a tournament's record: {escaped(str(fault))[:200]}") from None
    if record.format != TOURNAMENT_RECORD_FORMAT:
        raise Unreadable(f"it has format {record.format}, and this version reads {TOURNAMENT_RECORD_FORMAT}")
    tournament = check_commits(record.commits, tables)
    if tournament.seed is None or tournament.id != record.tournament:
        raise Fault("order", "the record stops before the seed is revealed, or names another tournament")
    if keys is not None:
        check_origin(record.signature, json.decode(text), keys)
    at_tables = [
        tournament.table_of(each)
        for each in tournament.matches.values()
        if each.result and each.result.record
    ]
    return Verified(
        len(at_tables),
        sum(table in tables for table in at_tables),
        sum(each.result.how == "reported" for each in tournament.matches.values() if each.result),
        sum(isinstance(act, Corrected) for act in tournament.acts),
    )


def check_commits(commits: Sequence[TournamentCommit], tables: Mapping[str, bytes]) -> Tournament:
    """Until the seed is revealed, the draw is only held to be of those who entered."""
    if not (
        commits
        and all(commit.events for commit in commits)
        and isinstance(first := commits[0].events[0], Created)
    ):
        raise Fault("order", "the tournament does not begin with its creation")
    seed = _seed_of(first, commits[-1].events[-1])
    if (
        first.terms.format not in FORMATS
        or first.terms.side_size > 2
        or (first.terms.is_by_tables and first.terms.seats < 4)
    ):
        raise Fault("setup", "no format suits these seats")
    tournament = created(first)
    for version, commit in enumerate(commits, 1):
        if commit.version != version:
            raise Fault("order", f"commit {commit.version} stands where commit {version} should")
        draft = Draft(tournament)
        cause = commit.events[0]
        try:
            draft.add([first] if version == 1 else caused_by(tournament, commit.events, tables))
        except Refused as refused:
            raise Fault(_KINDS.get(type(cause), "entry"), f"commit {version}: {refused.detail}") from None
        if draft.luck and seed:
            contributions = decide.contributions_to(draft.tournament)
            draft.receive(draw(seed, tournament.id, contributions, draft.luck.label, draft.luck.bounds))
        elif draft.luck:
            [unshuffled] = decide.receive(draft.tournament, [bound - 1 for bound in draft.luck.bounds])
            assert isinstance(unshuffled, Drawn)
            stated = [
                each
                for each in commit.events
                if isinstance(each, Drawn) and sorted(each.sides) == sorted(unshuffled.sides)
            ]
            draft.add(stated or [unshuffled])
        _require_same(draft.events, commit.events)
        tournament = draft.tournament
    return tournament


def _seed_of(first: Created, last: TournamentEvent) -> bytes | None:
    if not isinstance(last, Revealed):
        return None
    if (
        not re.fullmatch("[0-9a-f]{64}", last.seed)
        or commitment(bytes.fromhex(last.seed)) != first.commitment
    ):
        raise Fault("seed", "the revealed seed is not the one that was committed to")
    return bytes.fromhex(last.seed)


def _require_same(due: Events, recorded: Events) -> None:
    for wanted, given in zip_longest(due, recorded):
        if wanted != given:
            kind = _KINDS.get(type(given)) or _KINDS.get(type(wanted), "order")
            source = "the seed gives" if kind == "draw" else "the rules and the tables give"
            raise Fault(
                kind,
                f"the record has {_difference(given, wanted)}, and {source} {_difference(wanted, given)}",
            )


def _difference(event: TournamentEvent | None, other: TournamentEvent | None) -> str:
    fields = to_builtins(event) or {"type": "nothing"}
    others = to_builtins(other) or {}
    where = f" for round {fields['round']}, match {fields['place']}" if "round" in fields else ""
    if type(event) is not type(other):
        return f"{fields['type']}{where}"
    name = next(name for name in fields | others if fields.get(name) != others.get(name))
    return f"{name} {shown(fields.get(name))}{where}"
