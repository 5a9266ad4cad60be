"""Hand the log to consumers again, so that they take in whatever they missed. Nothing counts twice.

A CONSUMER is clock, lobby, notify or projections, which also announces results. The default is all four.
The site must be running. Exits with 1 if a consumer fails on a commit.
"""

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import click
from click import ClickException
from msgspec import DecodeError, Struct, json

from kahvehane.config.installed import CONSUMERS
from kahvehane.log.tables import StoredCommit, TableLog
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane_archive.consumers import hand_to
from kahvehane_cli.options import DAY, SITE
from kahvehane_cli.running import command, progress_bar
from kahvehane_ops.archive_access import archive_of
from kahvehane_ops.instance import instance_at


class _Dated(Struct):
    at: int


@command
@click.argument("consumers", nargs=-1, metavar="[CONSUMER]...", type=click.Choice(CONSUMERS))
@SITE
@click.option("--since", type=DAY, help="Only commits made on this day or later.")
async def catch_up(consumers: tuple[str, ...], data: Path, since: datetime | None) -> bool:
    # The services do the work, with their own settings and beside the commits of live play.
    consumers = consumers or CONSUMERS
    sent = failed = 0
    async with instance_at(data) as instance, archive_of(instance.settings) as archive:
        settings, bus = instance
        oldest = 1000 * since.replace(tzinfo=ZoneInfo(settings.timezone)).timestamp() if since else None
        with progress_bar("Catching up", await instance.commit_count()) as progress:
            async for batch in TableLog(bus, archive).everything({}):
                wanted = [each for each in batch if oldest is None or _is_since(each, oldest)]
                for consumer in consumers:
                    failed += await _count_failures(bus, consumer, wanted)
                sent += len(wanted)
                progress(len(batch))
    click.echo(f"Sent {sent} commits to {', '.join(consumers)}. Failed: {failed or 'none'}.")
    return failed > 0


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
