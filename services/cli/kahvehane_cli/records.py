"""The record that a FILE or a TABLE argument names."""

from pathlib import Path

from click import ClickException

from kahvehane.records.table import Record
from kahvehane.table.events import Event
from kahvehane_audit.faults import Fault
from kahvehane_audit.files import read_file
from kahvehane_audit.records import Unreadable, check_play, read_record
from kahvehane_cli.options import TABLE
from kahvehane_cli.running import run


def sound_record(source: str, url: str) -> Record[Event]:
    try:
        record = read_record(run(_fetch(source, url)))
        check_play(record)
    except Unreadable as fault:
        raise ClickException(f"{source} is unreadable: {fault}") from None
    except Fault as fault:
        raise ClickException(f"{source} is not sound: {fault}") from None
    return record


async def _fetch(source: str, url: str) -> bytes:
    named = TABLE.fullmatch(source)
    if not named or Path(source).exists():  # noqa: ASYNC240
        return read_file(source)
    from kahvehane.client import Client  # it loads aiohttp, which a file does not need

    async with Client(named["site"] or url, patience=3) as client:
        return await client.record(named["table"])
