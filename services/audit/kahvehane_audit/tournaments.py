"""Verifying a tournament: each commit is made again from its first event, by the rules and the seed."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import zip_longest

from msgspec import DecodeError, ValidationError, json, to_builtins
from msgspec.structs import replace

from kahvehane.contracts.text import escaped
from kahvehane.records.tournament import (
    TOURNAMENT_RECORD_FORMAT,
    TournamentCommit,
    TournamentRecord,
    ending_in,
)
from kahvehane.refusal import Refused
from kahvehane.text_files import decode_text
from kahvehane.tournament import decide
from kahvehane.tournament.decide import Events
from kahvehane.tournament.draft import Draft
from kahvehane.tournament.events import (
    Cancelled,
    CheckedIn,
    CheckInOpened,
    Created,
    Decided,
    Drawn,
    Entered,
    Finished,
    Paired,
    Removed,
    Revealed,
    Started,
    TournamentEvent,
    Withdrew,
)
from kahvehane.tournament.formats import FORMATS
from kahvehane.tournament.results import result_of
from kahvehane.tournament.state import Tournament, created
from kahvehane_audit.faults import Fault, Kind, shown
from kahvehane_audit.records import Unreadable, check_origin
from kahvehane_dice.rules import commitment, draw

_KINDS: dict[type, Kind] = {Drawn: "draw", Paired: "pairing", Decided: "result", Finished: "ranking"}


def verify_tournament(
    data: bytes, keys: Collection[str] | None = None, tables: Mapping[str, bytes] = {}
) -> tuple[int, int]:
    """`tables` holds any records of its tables, by id. Returns how many matches had a table, and how many of
    those were held to their record. Raises `Fault` or `Unreadable`.
    """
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
    return len(at_tables), sum(table in tables for table in at_tables)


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
            draft.add([first] if version == 1 else _asked_for(tournament, cause, tables))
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


def _asked_for(tournament: Tournament, event: TournamentEvent, tables: Mapping[str, bytes]) -> Events:
    """What the request behind this event would cause."""
    match event:
        case Entered(player, contribution, partner):
            return decide.enter(tournament, player, contribution, partner)
        case CheckInOpened() if tournament.phase == "entering":
            return [event]
        case CheckedIn(player):
            return decide.check_in(tournament, player)
        case Withdrew(player):
            return decide.withdraw(tournament, player)
        case Removed(player, reason, by):
            return decide.remove(tournament, player, reason, by)
        case Started(None) | Cancelled(None):
            return decide.start_on_time(tournament)
        case Started(str(reason)):
            return decide.start_early(tournament, reason)
        case Cancelled(str(reason)):
            return decide.cancel(tournament, reason)
        case Decided():
            return _decided(tournament, event, tables)
        case Revealed() if tournament.is_over and not tournament.seed:
            return [event]
        case _:
            return []


def _decided(tournament: Tournament, event: Decided, tables: Mapping[str, bytes]) -> Events:
    match = tournament.matches.get((event.round, event.place))
    if not match or match.result or tournament.is_over or len(event.ranks) != len(match.sides):
        return []
    if event.reason is not None:
        winners = [tournament.sides[side][0] for side in replace(match, result=event).in_order]
        return decide.award(tournament, event.round, event.place, winners, event.reason, event.by)
    if table := tables.get(tournament.table_of(match)):
        return [result_of(tournament, match, ending_in(table))]
    is_well_formed = (
        re.fullmatch("[0-9a-f]{64}", event.record or "")
        and event.how in ("played", "forfeit")
        and len(event.scores) in (0, len(match.sides))
    )
    return [event] if is_well_formed else []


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
    name = next(name for name in fields if fields[name] != others[name])
    return f"{name} {shown(fields[name])}{where}"
