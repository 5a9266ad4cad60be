"""The format of an archive file. Pure.

A file is a row of blocks. Each is an xz stream of a few whole tables, with a commit on each line. So a table
is read with one block, and `xzcat` reads the whole. A commit is as it was stored, with a null snapshot.
"""

import hashlib
import lzma
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from msgspec import DecodeError, Raw, json
from msgspec.structs import replace

from kahvehane.log.commit import Commit, read_commit

BLOCK_BYTES = 256 * 1024
"""Before compression. Larger blocks save almost nothing, and make a replay's first load slower."""
TABLE_FILE = re.compile(r"tables/(?P<shard>\d+)/[\d-]+/\d+-[0-9a-f]{64}\.jsonl\.xz")
RESULT_FILE = re.compile(r"results/(?P<first>\d+)-(?P<last>\d+)-[0-9a-f]{64}\.jsonl\.xz")
NAME = re.compile(f"{TABLE_FILE.pattern}|{RESULT_FILE.pattern}")
_NO_SNAPSHOT = Raw(b"null")
_READ_AT_ONCE = 64 * 1024

Tables = dict[str, list[Commit]]


class DamagedFile(OSError):
    """An archive file is missing, or is not what was written."""


class Block(NamedTuple):
    start: int
    length: int
    tables: list[str]


def without_snapshot(commit: Commit) -> Commit:
    return replace(commit, snapshot=_NO_SNAPSHOT)


def as_lines(commits: Iterable[Commit]) -> bytes:
    return b"".join(json.encode(without_snapshot(each)) + b"\n" for each in commits)


def pack(tables: dict[str, bytes]) -> tuple[bytes, list[Block]]:
    """`tables` has each one's lines."""
    data = bytearray()
    blocks = []
    for group in _groups(tables):
        compressed = lzma.compress(b"".join(tables[each] for each in group), preset=1)
        blocks.append(Block(len(data), len(compressed), group))
        data += compressed
    return bytes(data), blocks


def _groups(tables: dict[str, bytes]) -> Iterator[list[str]]:
    group: list[str] = []
    size = 0
    for table, lines in tables.items():
        group.append(table)
        size += len(lines)
        if size >= BLOCK_BYTES:
            yield group
            group = []
            size = 0
    if group:
        yield group


def unpack(name: str, data: bytes) -> Iterator[tuple[Block, Tables]]:
    """For a whole file, or one block of it. Each block has a checksum of its own."""
    start = 0
    while start < len(data):
        try:
            text, length = _first_stream(memoryview(data)[start:])
            tables: Tables = {}
            for commit in map(read_commit, text.splitlines()):
                tables.setdefault(commit.table, []).append(commit)
        except (lzma.LZMAError, DecodeError) as fault:
            raise DamagedFile(f"the archive file {name} is damaged: {fault}") from None
        yield Block(start, length, list(tables)), tables
        start += length


def _first_stream(data: memoryview) -> tuple[bytes, int]:
    """Its text, and how many bytes it took."""
    stream = lzma.LZMADecompressor()
    text = b""
    for start in range(0, len(data), _READ_AT_ONCE):
        piece = data[start : start + _READ_AT_ONCE]
        text += stream.decompress(piece)
        if stream.eof:
            return text, start + len(piece) - len(stream.unused_data)
    raise lzma.LZMAError("it is cut short")


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def name_for(shard: int, now: datetime, data: bytes) -> str:
    """It holds the checksum, so a file can be checked with nothing else at hand."""
    return f"tables/{shard}/{now:%Y-%m-%d}/{now:%H%M%S}-{checksum(data)}.jsonl.xz"
