"""`kahvehane moderate`: reading reports, acting on them, and inviting people."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path

import click
from msgspec import json

from kahvehane.api.moderation import Act, Measure, NewInvitation
from kahvehane.api.players import Player
from kahvehane.bus import Bus, Unavailable
from kahvehane.messages.moderation import ACTS, INVITE, OPERATORS_ACT, REPORTS, ActRequest, InvitationRequest
from kahvehane.runtime.settings import Settings, read
from kahvehane_cli.instance import instance_at
from kahvehane_cli.local_servers.folder import published_addresses


async def list_reports(data: Path, as_json: bool) -> None:
    async with _running_site(data) as bus:
        after = 0
        while reports := await REPORTS.ask(bus, after):
            for report in reports:
                after = report.number
                if as_json:
                    click.echo(json.encode(report))
                    continue
                click.echo(f"{_utc(report.at)}  {_who(report.accused)}, reported by {_who(report.reporter)}")
                click.echo(
                    f"  reason: {report.reason}" + (f"\n  table: {report.table}" if report.table else "")
                )
                for line in report.lines:
                    click.echo(f"  > {line}")
    if not (after or as_json):
        click.echo("No report is open.")


async def list_acts(data: Path, as_json: bool) -> None:
    async with _running_site(data) as bus:
        offset: int | None = 0
        while offset is not None:
            page = await ACTS.ask(bus, offset)
            offset = page.next_offset
            for act in page.acts:
                click.echo(json.encode(act) if as_json else _about(act))


async def act_on(
    data: Path, player: str, measure: Measure, reason: str, days: float | None, name: str
) -> None:
    async with _running_site(data) as bus:
        act = await OPERATORS_ACT.ask(
            bus, ActRequest(secrets.token_hex(12), player, measure, reason, days, name)
        )
    how_long = f"for {days:g} day{'s' * (days != 1)}" if days else "until pardoned"
    closed = "Any reports on them are closed."
    done = {
        "mute": f"is muted {how_long}. {closed}",
        "ban": f"is banned {how_long}. {closed}",
        "pardon": f"is neither muted nor banned. {closed}",
        "dismiss": "has no open reports.",
        "rename": f"was called {act.old_name}. {closed}",
        "annul_all": "loses what they won, and their opponents get back what they lost.",
        "appoint": "is a moderator. Their pages are at /moderation.",
        "unappoint": "is not a moderator.",
    }
    click.echo(f"{_who(act.player)} {done[measure]}")


async def make_invitation(data: Path, terms: NewInvitation) -> None:
    async with _running_site(data) as bus:
        invitation = await INVITE.ask(bus, InvitationRequest(secrets.token_hex(12), terms, moderator=None))
    published = published_addresses(data)
    site = (published.public_url or published.url) if published else read(Settings).public_url
    click.echo(f"{site.rstrip('/')}/join/{invitation.id}")


def _about(act: Act) -> str:
    moderator = _who(act.moderator) if act.moderator else "the operator"
    until = f" until {_utc(act.until)}" if act.until else ""
    return f"{_utc(act.at)}  {act.measure} {_who(act.player)}{until}, by {moderator}: {act.reason or '-'}"


def _utc(at: int) -> str:
    return f"{datetime.fromtimestamp(at / 1000, UTC):%Y-%m-%d %H:%M} UTC"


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
    return f"{player.labelled_name} ({player.id}{'' if player.registered else ', a guest'})"
