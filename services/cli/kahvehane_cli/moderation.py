"""`kahvehane moderate`: reading reports, and acting on them."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path

import click
from msgspec import json

from kahvehane.api.players import Player
from kahvehane.bus import Bus, Unavailable
from kahvehane.messages.lobby import REPORTS, SANCTION, Sanction
from kahvehane_cli.instance import instance_at


async def list_reports(data: Path, as_json: bool) -> None:
    async with _running_site(data) as bus:
        after = 0
        while reports := await REPORTS.ask(bus, after):
            for report in reports:
                after = report.number
                when = datetime.fromtimestamp(report.at / 1000, UTC)
                if as_json:
                    click.echo(json.encode(report))
                    continue
                click.echo(
                    f"{when:%Y-%m-%d %H:%M} UTC  {_who(report.accused)}, reported by {_who(report.reporter)}"
                )
                click.echo(
                    f"  reason: {report.reason}" + (f"\n  table: {report.table}" if report.table else "")
                )
                for line in report.lines:
                    click.echo(f"  > {line}")
    if not (after or as_json):
        click.echo("No report is open.")


async def sanction(data: Path, call: Sanction) -> None:
    async with _running_site(data) as bus:
        player = await SANCTION.ask(bus, call)
    how_long = f" for {call.days:g} day{'s' * (call.days != 1)}" if call.days else " until pardoned"
    done = {"mute": "muted" + how_long, "ban": "banned" + how_long, "pardon": "neither muted nor banned"}
    click.echo(f"{_who(player)} is {done[call.measure]}. Any reports on them are closed.")


@asynccontextmanager
async def _running_site(data: Path) -> AsyncIterator[Bus]:
    async with instance_at(data) as (_, bus):
        try:
            yield bus
        except Unavailable:
            raise click.ClickException(
                "the lobby is not answering; moderating needs a running site"
            ) from None


def _who(player: Player) -> str:
    return f"{player.name} ({player.id}{'' if player.registered else ', a guest'})"
