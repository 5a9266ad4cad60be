"""Rotating the log files of `up`'s children."""

import asyncio
import os
import shutil
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

OLD_FILES_KEPT = 3
_POLL_EVERY = 5


async def keep_rotating(folder: Path, megabytes: float) -> None:
    while True:
        with suppress(OSError):  # a full disk must not end the rotating, which may be what frees it
            await asyncio.to_thread(rotate, folder, round(megabytes * 1_000_000))
        await asyncio.sleep(_POLL_EVERY)


def rotate(folder: Path, most_bytes: int) -> None:
    """By copying and truncating, as the children keep their files open. A line written in between is lost."""
    for file in folder.glob("*.log"):
        if file.stat().st_size > most_bytes:
            old = [file.with_name(f"{file.name}.{n}") for n in range(1, OLD_FILES_KEPT + 1)]
            for newer, older in reversed(list(pairwise(old))):
                with suppress(FileNotFoundError):
                    newer.replace(older)
            shutil.copyfile(file, old[0])
            os.truncate(file, 0)
