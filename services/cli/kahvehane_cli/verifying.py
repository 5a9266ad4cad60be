"""Verifying files: on every core, if there are many."""

from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial

import click
from msgspec import DecodeError, Struct, json

from kahvehane_audit import Unreadable, verify
from kahvehane_audit.faults import Fault
from kahvehane_audit.records import read_record
from kahvehane_audit.tournaments import verify_tournament

SOUND = 0
NOT_SOUND = 1
UNREADABLE = 2
MANY = 20


class _Cover(Struct):
    table: str | None = None
    tournament: str | None = None


def verdicts_on(files: Sequence[str], keys: list[str] | None) -> Iterator[tuple[int, str]]:
    """For each in turn, an exit status and the words for it."""
    if len(files) < MANY or "-" in files:
        yield from (_verdict_on(keys, files, file) for file in files)
    else:
        with ProcessPoolExecutor() as pool:
            yield from pool.map(partial(_verdict_on, keys, files), files, chunksize=4)


def read_file(file: str) -> bytes:
    with click.open_file(file, "rb") as opened:
        data: bytes = opened.read()
    return data


def _cover_of(data: bytes) -> _Cover:
    try:
        return json.decode(data, type=_Cover)
    except (DecodeError, UnicodeDecodeError, RecursionError):
        return _Cover()


def _verdict_on(keys: list[str] | None, files: Sequence[str], file: str) -> tuple[int, str]:
    try:
        data = read_file(file).removeprefix(BOM_UTF8)
        found = (
            _about_tournament(data, keys, files) if _cover_of(data).tournament else _about_table(data, keys)
        )
    except (Unreadable, OSError) as fault:
        return UNREADABLE, f"unreadable: {getattr(fault, 'strerror', fault)}"
    except Fault as fault:
        return NOT_SOUND, f"NOT SOUND: {fault}"
    origin = "its origin was not checked (no --key)" if keys is None else "signed by that key"
    return SOUND, f"sound: {found}; {origin}"


def _about_table(data: bytes, keys: list[str] | None) -> str:
    verdict = verify(data, keys)
    if verdict.fault:
        raise verdict.fault
    return f"{verdict.turns} turn{'s' * (verdict.turns != 1)}"


def _about_tournament(data: bytes, keys: list[str] | None, files: Sequence[str]) -> str:
    """The other files may be its tables' records. Each of those gets a line of its own too."""
    tables = {}
    for file in set(files) - {"-"}:
        with suppress(OSError, Unreadable):
            other = read_file(file).removeprefix(BOM_UTF8)
            if _cover_of(other).table and (record := read_record(other)).outcome:
                tables[record.table] = other
    at_tables, checked = verify_tournament(data, keys, tables)
    return f"the draw, pairings and ranking; {checked} of {at_tables} results held to their table's record"
