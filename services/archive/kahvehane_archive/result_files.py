"""The format of a file of results: an xz stream of JSON lines. Pure.

The first line names the file before it, since a store may also hold those of a site restored from this one.
Each other line is an entry of the results stream, with its sequence and subject.
"""

import lzma
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec import DecodeError, Raw, Struct, json

from kahvehane.log.archived_results import ArchivedEntry
from kahvehane_archive.files import RESULT_FILE, DamagedFile, checksum


class ResultFile(NamedTuple):
    first: int
    last: int
    name: str


class _Header(Struct):
    previous: str


class _Line(Struct, omit_defaults=True):
    sequence: int
    subject: str
    entry: Raw = Raw()
    base64: bytes | None = None
    """In place of `entry`, for a message that is not one line of JSON."""


def result_files_among(names: Iterable[str]) -> list[ResultFile]:
    """In order."""
    matches = filter(None, map(RESULT_FILE.fullmatch, names))
    return sorted(ResultFile(int(each["first"]), int(each["last"]), each[0]) for each in matches)


def pack_results(previous: str, entries: Sequence[ArchivedEntry]) -> tuple[str, bytes]:
    """The file's name, and its bytes."""
    lines = [json.encode(_Header(previous)), *(json.encode(_line_of(each)) for each in entries)]
    data = lzma.compress(b"".join(line + b"\n" for line in lines), preset=1)
    return f"results/{entries[0].sequence:012}-{entries[-1].sequence:012}-{checksum(data)}.jsonl.xz", data


def _line_of(entry: ArchivedEntry) -> _Line:
    data = entry.data
    with suppress(DecodeError, UnicodeDecodeError, RecursionError):
        if data and b"\n" not in data and bytes(json.decode(data, type=Raw)) == data:
            return _Line(entry.sequence, entry.subject, entry=Raw(data))
    return _Line(entry.sequence, entry.subject, base64=data)


def unpack_results(name: str, data: bytes) -> tuple[str, list[ArchivedEntry]]:
    """The name of the file before it, and its entries."""
    try:
        header, *rest = lzma.decompress(data).removesuffix(b"\n").split(b"\n")
        lines = [json.decode(line, type=_Line) for line in rest]
        previous = json.decode(header, type=_Header).previous
    except (lzma.LZMAError, DecodeError) as fault:
        raise DamagedFile(f"the archive file {name} is damaged: {fault}") from None
    return previous, [
        ArchivedEntry(each.sequence, each.subject, bytes(each.entry) or each.base64) for each in lines
    ]
