"""Verifying files: on every core, if there are many."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click
from msgspec import DecodeError, Struct, json

from kahvehane.text_files import decode_text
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


class _Source(NamedTuple):
    """A file, or one line of a file."""

    name: str
    file: str
    offset: int | None = None

    def read(self) -> bytes:
        if self.offset is None:
            return read_file(self.file)
        with Path(self.file).open("rb") as opened:
            opened.seek(self.offset)
            return opened.readline()


def verdicts_on(files: Sequence[str], keys: list[str] | None) -> Iterator[tuple[str, int, str]]:
    """For each record in turn: its name, an exit status, and the words for it."""
    sources = [source for file in files for source in _sources_in(file)]
    judge = partial(_verdict_on, keys, sources)
    if len(sources) < MANY or "-" in files:
        yield from map(judge, sources)
    else:
        with ProcessPoolExecutor() as pool:
            yield from pool.map(judge, sources, chunksize=max(4, len(sources) // 100))


def _sources_in(file: str) -> list[_Source]:
    """A file that cannot be read, or has no lines, is one source, which then gets the refusal."""
    sources = []
    if file.lower().endswith((".jsonl", ".ndjson")):
        with suppress(OSError), Path(file).open("rb") as opened:
            offset = 0
            for number, line in enumerate(opened, 1):
                if decode_text(line, "latin_1").strip():
                    sources.append(_Source(f"{file}:{number}", file, offset))
                offset += len(line)
    return sources or [_Source(file, file)]


def read_file(file: str) -> bytes:
    if file.lower().startswith(("http://", "https://")):
        raise Unreadable("this is a link, and a saved file is needed: download the record, and name its file")
    with click.open_file(file, "rb") as opened:
        data: bytes = opened.read()
    return data


def _cover_of(data: bytes) -> _Cover:
    try:
        return json.decode(decode_text(data), type=_Cover)
    except (DecodeError, RecursionError):
        return _Cover()


def _verdict_on(keys: list[str] | None, sources: Sequence[_Source], source: _Source) -> tuple[str, int, str]:
    try:
        data = source.read()
        is_tournament = _cover_of(data).tournament
        found = _about_tournament(data, keys, sources) if is_tournament else _about_table(data, keys)
    except (Unreadable, OSError) as fault:
        return source.name, UNREADABLE, f"unreadable: {getattr(fault, 'strerror', fault)}"
    except Fault as fault:
        return source.name, NOT_SOUND, f"NOT SOUND: {fault}"
    except ModuleNotFoundError as missing:  # the light installation leaves out the library for Swiss pairings
        return source.name, UNREADABLE, f"not checked: first run `pip install {missing.name}`"
    origin = "its origin was not checked (no --key)" if keys is None else "signed by that key"
    return source.name, SOUND, f"sound: {found}; {origin}"


def _about_table(data: bytes, keys: list[str] | None) -> str:
    verdict = verify(data, keys)
    if verdict.fault:
        raise verdict.fault
    return f"{verdict.turns} turn{'s' * (verdict.turns != 1)}"


def _about_tournament(data: bytes, keys: list[str] | None, sources: Sequence[_Source]) -> str:
    """The other sources may be its tables' records. Each of those gets a line of its own too."""
    tables = {}
    for source in set(sources) - {_Source("-", "-")}:
        with suppress(OSError, Unreadable):
            other = source.read()
            if _cover_of(other).table and (record := read_record(other)).outcome:
                tables[record.table] = decode_text(other).encode()
    found = verify_tournament(data, keys, tables)
    parts = ["the draw, pairings and ranking"]
    if found.at_tables or not found.reported:
        parts.append(f"{found.held_to_record} of {found.at_tables} results held to their table's record")
    if found.reported:
        parts.append(f"{found.reported} reported from real boards, which no record can prove")
    if found.corrections:
        parts.append(f"{found.corrections} corrected by the organiser")
    return "; ".join(parts)
