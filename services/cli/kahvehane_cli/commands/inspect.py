"""Show a table's timeline: each command, clock, outage and connection. The table may be in play.

It separates thinking from the server's delay, and ends with the facts about each turn that ran out of time.
TABLE is an id or a link. With --player and --at instead, it shows each table that the player had then.
"""

from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import click
from msgspec import json

from kahvehane.records.timeline import with_sockets
from kahvehane.refusal import Refused
from kahvehane_cli.options import SITE, TIME_HELP, Time, table_id
from kahvehane_cli.running import command
from kahvehane_cli.timeline_text import TimelineText, date_and_time
from kahvehane_lobby.timelines.feature import SocketEvents
from kahvehane_ops.archive_access import archive_of
from kahvehane_ops.instance import Instance, instance_at
from kahvehane_ops.player_tables import players_called, sittings_during, sittings_nearest
from kahvehane_projections.timelines import read_timeline


@command
@click.argument("table", type=table_id, required=False)
@click.option("--player", metavar="NAME", help="A name as at sign-in, a guest's name, or an id.")
@click.option("--at", type=Time(), help=f"The minute that begins then: {TIME_HELP}")
@SITE
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a table, each on a line.")
async def inspect(
    table: str | None, player: str | None, at: datetime | None, data: Path, as_json: bool
) -> None:
    if (table is None) == (player is None) or (player is not None and not at):
        raise click.UsageError("give either TABLE, or --player and --at")
    async with instance_at(data) as instance, archive_of(instance.settings) as archive:
        zone = at.tzinfo if at and at.tzinfo else ZoneInfo(instance.settings.timezone)
        tables = await _tables_of(instance, player, at) if player is not None and at else [table or ""]
        marked = _minute_from(at) if at else None
        unread = []
        for each in tables:
            try:
                from_log = await read_timeline(instance.bus, archive, each)
            except Refused as refused:  # one that is lost must not hide the others
                unread.append(f"{each}: {refused}" if player else str(refused))
                continue
            async with instance.schema("lobby") as lobby:
                timeline = with_sockets(from_log, await SocketEvents(lobby).at_table(each))
                names = await lobby.rows("SELECT id, name FROM players WHERE id = ANY(%s)", timeline.players)
            if as_json:
                click.echo(json.encode(timeline))
                continue
            if player:
                click.echo(f"Table {each}" if each == tables[0] else f"\nTable {each}")
            click.echo("\n".join(TimelineText(timeline, dict(names), zone, marked).lines()))
    if unread:
        raise click.ClickException("; ".join(unread))


async def _tables_of(instance: Instance, name: str, at: datetime) -> list[str]:
    minute = _minute_from(at)
    async with instance.schema("lobby") as lobby, instance.schema("projections") as projections:
        players = await players_called(lobby, name)
        if sittings := await sittings_during(projections, list(players), minute.start, minute.stop):
            if len(ids := sorted({each.player for each in sittings})) > 1:
                click.echo(
                    f"{len(ids)} guests had that name. For one alone, give the id: {', '.join(ids)}", err=True
                )
            return list(dict.fromkeys(each.table for each in sittings))
        nearest = await sittings_nearest(projections, list(players), minute.start, minute.stop)
    said = [f"{next(iter(players.values()))} had no table at {at:%Y-%m-%d %H:%M} ({at.tzinfo})."]
    said[0] += " The nearest:" if nearest else " They have never sat at one."
    for each in nearest:
        end = f"to {date_and_time(each.ended_at, at.tzinfo)}" if each.ended_at else "and not ended"
        said.append(f"  {each.table}, from {date_and_time(each.opened_at, at.tzinfo)} {end}")
    raise click.ClickException("\n".join(said))


def _minute_from(at: datetime) -> range:
    since = round(1000 * at.timestamp())
    return range(since, since + 60_000)
