"""Verifying files: on every core, if there are many."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import click

from kahvehane_audit import Unreadable, verify

SOUND = 0
NOT_SOUND = 1
UNREADABLE = 2
MANY = 20


def verdicts_on(files: Sequence[str], keys: list[str] | None) -> Iterator[tuple[int, str]]:
    """For each in turn, an exit status and the words for it."""
    if len(files) < MANY or "-" in files:
        yield from (_verdict_on(keys, file) for file in files)
    else:
        with ProcessPoolExecutor() as pool:
            yield from pool.map(partial(_verdict_on, keys), files, chunksize=4)


def read_file(file: str) -> bytes:
    with click.open_file(file, "rb") as opened:
        data: bytes = opened.read()
    return data


def _verdict_on(keys: list[str] | None, file: str) -> tuple[int, str]:
    try:
        verdict = verify(read_file(file), keys)
    except (Unreadable, OSError) as fault:
        return UNREADABLE, f"unreadable: {getattr(fault, 'strerror', fault)}"
    if verdict.fault:
        return NOT_SOUND, f"NOT SOUND: {verdict.fault}"
    origin = "signed by that key" if verdict.origin_checked else "its origin was not checked (no --key)"
    return SOUND, f"sound: {verdict.turns} turn{'s' * (verdict.turns != 1)}; {origin}"
