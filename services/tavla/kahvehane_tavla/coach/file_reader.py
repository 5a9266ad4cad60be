"""Reading uploaded match files, apart from the engine and from the event loop."""

import asyncio
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import Self

from kahvehane.messaging.refusals import BUSY
from kahvehane.refusal import Refused
from kahvehane_tavla.api.calls import BAD_MATCH_FILE
from kahvehane_tavla.api.imports import ImportedMatch, NewImport
from kahvehane_tavla.formats.mat_reader import read_mat, text_of
from kahvehane_tavla.formats.mat_text import LONGEST_LINE, MatFault, lines_of

MAX_WAITING = 30


class FileReader:
    """Reads one file at a time. That takes under a second, so a thread will do, and no process must start."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._waiting = 0

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_error: object) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    async def read(self, new: NewImport) -> ImportedMatch:
        """If it is cancelled, the reading stops before the next game."""
        if self._waiting >= MAX_WAITING:
            raise BUSY(f"{MAX_WAITING} files are waiting; send the same request again")
        unwanted = threading.Event()
        self._waiting += 1
        try:
            return await asyncio.wrap_future(self._thread.submit(_read, new, unwanted))
        finally:
            self._waiting -= 1
            unwanted.set()


def _read(new: NewImport, unwanted: threading.Event) -> ImportedMatch:
    def stop_if_unwanted() -> None:
        if unwanted.is_set():
            raise CancelledError

    text = text_of(new.file) if new.file else new.text or ""
    try:
        match, faults = read_mat(text, before_each_game=stop_if_unwanted)
    except MatFault as fault:
        raise _refused(fault, sound_games=0) from None
    if faults and not (new.sound_games_only and match.games):
        first = faults[0]
        # The sender of bytes has no text in which to look the line up.
        quoted = {"text": _line_of(text, first.line)} if new.file else {}
        raise _refused(first, len(match.games), **quoted)
    return match


def _line_of(text: str, number: int) -> str:
    """Empty if the fault is that the file ends before it."""
    return "".join(lines_of(text)[number - 1 : number])[:LONGEST_LINE].strip()


def _refused(fault: MatFault, sound_games: int, **more_facts: str) -> Refused:
    facts = {"why": fault.why, "line": fault.line, "game": fault.game, "sound_games": sound_games}
    return BAD_MATCH_FILE(str(fault), facts=facts | more_facts)
