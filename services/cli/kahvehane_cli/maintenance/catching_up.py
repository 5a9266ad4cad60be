"""`kahvehane catch-up`: handing the log to consumers again, which skip whatever they have already."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import click
from click import ClickException
from msgspec import DecodeError, Struct, json

from kahvehane.log.tables import StoredCommit, TableLog
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane_archive.consumers import hand_to
from kahvehane_cli.archive_access import archive_of
from kahvehane_cli.instance import instance_at
from kahvehane_cli.maintenance import progress_bar


class _Dated(Struct):
    at: int


async def run_catch_up(data: Path, consumers: Sequence[str], since: datetime | None) -> int:
    """Returns how many commits a consumer failed on.

    The services do the work, with their own settings and beside the commits of live play.
    """
    sent = failed = 0
    async with instance_at(data) as (settings, bus), archive_of(settings) as archive:
        oldest = 1000 * since.replace(tzinfo=ZoneInfo(settings.timezone)).timestamp() if since else None
        log = TableLog(bus, archive)
        with progress_bar("Catching up", sum((await log.lengths()).values())) as progress:
            async for batch in log.everything({}):
                wanted = [each for each in batch if oldest is None or _is_since(each, oldest)]
                for consumer in consumers:
                    failed += await _count_failures(bus, consumer, wanted)
                sent += len(wanted)
                progress(len(batch))
    click.echo(f"Sent {sent} commits to {', '.join(consumers)}. Failed: {failed or 'none'}.")
    return failed


async def _count_failures(bus: Bus, consumer: str, messages: list[StoredCommit]) -> int:
    try:
        faults = await hand_to(bus, consumer, [each.data for each in messages])
    except Unavailable:
        raise ClickException(f"{consumer} is not answering; catching up needs a running site") from None
    for place, cause in faults.items():
        click.echo(f"{messages[place].table}: {consumer}: {cause}")
    return len(faults)


def _is_since(message: StoredCommit, oldest: float) -> bool:
    with suppress(DecodeError):
        return json.decode(message.data, type=_Dated).at >= oldest
    return False
