"""Reading a record from a file's bytes, and verifying it."""

from collections.abc import Collection
from typing import Any, NamedTuple

from msgspec import DecodeError, Struct, ValidationError, json, to_builtins

from kahvehane.config import installed
from kahvehane.contracts.text import escaped
from kahvehane.log.commit import NewerFormat, require_known_rules
from kahvehane.records.signing import is_valid_signature
from kahvehane.records.table import RECORD_FORMAT, Record, Signature, build_record, decode_record
from kahvehane.table.events import Event, Revealed, Setup
from kahvehane.text_files import decode_text
from kahvehane_audit.commit_verifier import CommitVerifier
from kahvehane_audit.faults import Fault, shown


class Unreadable(Exception):
    """These bytes are no record. The message says why."""


class Verdict(NamedTuple):
    table: str
    turns: int
    fault: Fault | None
    """The first, or None if the record is sound."""
    origin_checked: bool


class _Cover(Struct):
    format: int
    game: str


class _Terms(Struct):
    setup: Setup


def read_record(data: bytes) -> Record[Event]:
    text = decode_text(data)
    if not text.strip():
        raise Unreadable("it is empty, or is not text")
    try:
        cover = json.decode(text, type=_Cover)
        if cover.format != RECORD_FORMAT:
            raise Unreadable(f"it has format {cover.format}, and this version reads format {RECORD_FORMAT}")
        if cover.game not in installed.game_names():
            raise Unreadable(f"it is of the game {shown(cover.game)}, which this version does not know")
        game = installed.game(cover.game)
        require_known_rules(game, json.decode(text, type=_Terms).setup)
        return decode_record(game, text.encode())
    except NewerFormat as newer:
        raise Unreadable(str(newer)) from None
    except ValidationError as fault:
        raise Unreadable(f"it is JSON, but not a record: {escaped(str(fault))[:200]}") from None
    except (DecodeError, RecursionError) as fault:
        raise Unreadable(
            "it is cut short" if "truncated" in str(fault) else f"it is not JSON ({fault})"
        ) from None


def verify(data: bytes, keys: Collection[str] | None = None) -> Verdict:
    """Check a record by the rules and, given a site's public keys in hex, by its signature."""
    record = read_record(data)
    turns = 0
    fault = None
    try:
        turns = check_play(record)
        if keys is not None:
            check_origin(record.signature, json.decode(decode_text(data)), keys)
    except Fault as found:
        turns = turns or found.turn
        fault = found
    return Verdict(record.table, turns, fault, origin_checked=keys is not None and not fault)


def check_play(record: Record[Event]) -> int:
    """Returns how many turns it has."""
    game = installed.game(record.game)
    last = record.commits[-1].events[-1:] if record.commits else []
    seed = last[0].event.seed if last and isinstance(last[0].event, Revealed) else None
    verifier = CommitVerifier(game, seed)
    for commit in record.commits:
        verifier.follow(commit)
    if seed is None:
        raise Fault(
            "order",
            "the record stops before the seed is revealed",
            verifier.table.turns if verifier.version else 0,
        )
    _check_summary(record, build_record(game, verifier.table, record.commits))
    return verifier.table.turns


def _check_summary(record: Record[Event], due: Record[Event]) -> None:
    """What stands above the commits must say the same as they do."""
    pairs = [
        (name, getattr(record, name), getattr(due, name)) for name in ("table", "setup", "seats", "outcome")
    ]
    pairs += [
        (f"fairness.{name}", record.fairness.get(name), each)
        for name, each in json.decode(json.encode(due.fairness)).items()
    ]
    for name, given, wanted in pairs:
        if given != wanted:
            where, given, wanted = _narrowed(name, to_builtins(given), to_builtins(wanted))
            raise Fault("summary", f"{where} is {shown(given)}, and the commits give {shown(wanted)}")


def _narrowed(where: str, given: Any, wanted: Any) -> tuple[str, Any, Any]:
    if isinstance(given, dict) and isinstance(wanted, dict):
        for key in wanted:
            if given.get(key) != wanted[key]:
                return _narrowed(f"{where}.{key}", given.get(key), wanted[key])
    if isinstance(given, list) and isinstance(wanted, list):
        for n, (one, other) in enumerate(zip(given, wanted, strict=False)):
            if one != other:
                return _narrowed(f"{where}[{n}]", one, other)
    return where, given, wanted


def check_origin(signature: Signature | None, document: dict[str, Any], keys: Collection[str]) -> None:
    if not signature:
        raise Fault("signature", "the record is not signed")
    if signature.key not in [key.lower() for key in ([keys] if isinstance(keys, str) else keys)]:
        raise Fault("signature", f"it names another key, {shown(signature.key)}")
    if not is_valid_signature(signature, document):
        raise Fault("signature", "this is not what the site signed")
