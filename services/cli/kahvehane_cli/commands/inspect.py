"""Show a table's timeline: each command, clock, outage and connection. The table may be in play.

It ends with the facts about each turn that ran out of time. TABLE is an id or a link.
"""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import click
from msgspec import json

from kahvehane.contracts.timelines import Timeline, TimelineEntry, Timeout
from kahvehane.records.timeline import with_sockets
from kahvehane_cli.options import SITE, table_id
from kahvehane_cli.running import command
from kahvehane_lobby.timelines.feature import SocketEvents
from kahvehane_ops.archive_access import archive_of
from kahvehane_ops.instance import instance_at
from kahvehane_projections.timelines import read_timeline

_WORDS = {
    "connected": "connected",
    "closed": "closed the connection",
    "lost": "lost the connection",
    "gateway_stopped": "was cut off, because the gateway stopped",
}


@command
@click.argument("table", type=table_id)
@SITE
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
async def inspect(table: str, data: Path, as_json: bool) -> None:
    async with instance_at(data) as instance, archive_of(instance.settings) as archive:
        from_log = await read_timeline(instance.bus, archive, table)
        async with instance.schema("lobby") as lobby:
            timeline = with_sockets(from_log, await SocketEvents(lobby).at_table(table))
            names = await lobby.rows("SELECT id, name FROM players WHERE id = ANY(%s)", timeline.players)
    click.echo(json.encode(timeline) if as_json else "\n".join(as_lines(timeline, dict(names))))


def as_lines(timeline: Timeline, names: dict[str, str]) -> Iterator[str]:
    """The summary comes last, where a terminal leaves it on the screen."""
    seats = [f"{names.get(player) or player} (seat {n})" for n, player in enumerate(timeline.players)]
    day = None
    for entry in timeline.entries:
        when = datetime.fromtimestamp(entry.at / 1000, UTC)
        if when.date() != day:
            day = when.date()
            yield f"{day}, UTC"
        turn = f"turn {entry.turn}" if entry.turn else ""
        yield f"{_time_of_day(entry.at)}  {turn:9} {_about_entry(entry, seats)}"
    yield ""
    state = f"ended ({timeline.outcome.reason})" if timeline.outcome else timeline.phase
    yield f"{timeline.table}: {state}. {', '.join(seats)}."
    yield f"Outages stopped its clocks for {_seconds(timeline.stopped_ms)} in all."
    for timeout in timeline.timeouts:
        yield from _about_timeout(timeout, seats[timeout.seat])
    if not timeline.timeouts:
        yield "Nobody ran out of time."


def _about_entry(entry: TimelineEntry, seats: list[str]) -> str:
    if entry.kind == "outage":
        since = _time_of_day(entry.since or entry.at)
        return (
            f"OUTAGE: the clocks stood still for {_seconds(entry.stopped_ms or 0)} of the time since {since}"
        )
    who = "" if entry.seat is None else f"{seats[entry.seat]} "
    if entry.kind == "refused":
        return f"{who}sent a command that was refused: {entry.code}"
    if entry.kind in _WORDS:
        return who + _WORDS[entry.kind]
    cause = f"command {entry.command}" if entry.command else "by the site"
    clock = ""
    if entry.used_ms is not None:
        clock = f"; used {_seconds(entry.used_ms)}, reserve {_seconds(entry.reserve_ms or 0)}"
    return f"{who}{cause}: {', '.join(entry.events)}{clock}"


def _about_timeout(timeout: Timeout, who: str) -> Iterator[str]:
    length = _seconds(timeout.ended_at - timeout.began_at)
    yield f"{who} ran out of time in turn {timeout.turn}."
    yield f"  The turn lasted {length}, and ended at {_time_of_day(timeout.ended_at)}."
    yield f"  They were allowed {_seconds(timeout.allowed_ms)}, and used it all."
    yield f"  Outages stopped the clock for {_seconds(timeout.stopped_ms)}, which was not charged."
    if timeout.connected_ms is None:
        yield "  No connection of theirs is on record."
    else:
        yield f"  They were connected for {_seconds(timeout.connected_ms)} of it."
        yield "  A connection that falls silent is noticed up to 30 s later."
    if timeout.late_by_ms is not None:
        yield f"  A command of theirs came {_seconds(timeout.late_by_ms)} too late."


def _time_of_day(at: int) -> str:
    return datetime.fromtimestamp(at / 1000, UTC).time().isoformat("milliseconds")


def _seconds(milliseconds: int) -> str:
    return f"{milliseconds / 1000:.1f} s"
