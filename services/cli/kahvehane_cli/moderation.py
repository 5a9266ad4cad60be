"""`kahvehane moderate`: reading reports, acting on them, and inviting people."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import click
from msgspec import json

from kahvehane.config.settings import Settings, read
from kahvehane.contracts.accounts import Player
from kahvehane.contracts.invitations import INVITE, InvitationRequest, NewInvitation
from kahvehane.contracts.moderation import (
    ACTS,
    OPERATORS_ACT,
    OPERATORS_TAKEDOWN,
    REPORTS,
    Act,
    ActRequest,
    NewTakedown,
    ReportQuery,
    TakedownRequest,
)
from kahvehane.contracts.text import clean_text
from kahvehane.log.results import Annulment, ResultLog
from kahvehane.log.streams import Conflict
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane.runtime.database import database, migrations_of
from kahvehane.table.ids import TableId
from kahvehane_cli.instance import instance_at
from kahvehane_cli.local_servers.folder import published_addresses
from kahvehane_lobby.moderation.recording import record_operators_annulment


async def list_reports(data: Path, closed: bool, as_json: bool) -> None:
    async with _running_site(data) as bus:
        after = 0
        while reports := await REPORTS.ask(bus, ReportQuery(after, closed)):
            for report in reports:
                after = report.number
                if as_json:
                    click.echo(json.encode(report))
                    continue
                people = f"{_who(report.accused)}, reported by {_who(report.reporter)}"
                click.echo(f"{_utc(report.at)}  {people}\n  number: {report.number}")
                click.echo(
                    f"  reason: {report.reason}" + (f"\n  table: {report.table}" if report.table else "")
                )
                for line in report.lines:
                    click.echo(f"  > {line}")
    if not (after or as_json):
        click.echo("No closed report is kept." if closed else "No report is open.")


async def list_acts(data: Path, as_json: bool) -> None:
    async with _running_site(data) as bus:
        offset: int | None = 0
        while offset is not None:
            page = await ACTS.ask(bus, offset)
            offset = page.next_offset
            for act in page.acts:
                click.echo(json.encode(act) if as_json else _about(act))


async def act_on(data: Path, request: ActRequest) -> None:
    async with _running_site(data) as bus:
        act = await OPERATORS_ACT.ask(bus, request)
    days = request.days
    how_long = f"for {days:g} day{'s' * (days != 1)}" if days else "until pardoned"
    done = {
        "mute": f"is muted {how_long}.",
        "ban": f"is banned {how_long}.",
        "pardon": "is neither muted nor banned.",
        "dismiss": "has had those reports closed." if request.reports else "has no open reports.",
        "rename": f"was called {act.old_name}.",
        "annul_all": "loses what they won, and their opponents get back what they lost.",
        "appoint": "is a moderator. Their pages are at /moderation.",
        "unappoint": "is not a moderator.",
    }
    assert act.player
    click.echo(f"{_who(act.player)} {done[request.measure]}")


async def take_down(
    data: Path, kind: Literal["club", "tournament"], subject: str, takedown: NewTakedown
) -> None:
    async with _running_site(data) as bus:
        act = await OPERATORS_TAKEDOWN.ask(
            bus, TakedownRequest(secrets.token_hex(12), kind, subject, takedown)
        )
    click.echo(_about(act))


async def annul_table(data: Path, table: str, reason: str) -> None:
    """It needs no running site. If it is cut short after the act is recorded, the lobby does the rest."""
    table = str(TableId.parse(table))
    reason = clean_text(reason)
    async with (
        instance_at(data) as (settings, bus),
        database(settings.database_url, "lobby", migrations_of("lobby")) as lobby,
    ):
        results = ResultLog(bus)
        if not (result := await results.of(table)):
            raise click.ClickException(f"{table} has no result: it has not ended, or there is no such table")
        if await results.is_annulled(table):
            raise click.ClickException(f"{table} has been annulled before")
        at = await record_operators_annulment(lobby, result, reason)
        with suppress(Conflict):  # a moderator's `annul_all` has just taken it too
            await results.annul(Annulment(result, at))
    click.echo(f"{table} is annulled. What it gave is taken back; its record stays as it is.")


async def make_invitation(data: Path, terms: NewInvitation) -> None:
    async with _running_site(data) as bus:
        invitation = await INVITE.ask(bus, InvitationRequest(secrets.token_hex(12), terms, moderator=None))
    published = published_addresses(data)
    site = (published.public_url or published.url) if published else read(Settings).public_url
    click.echo(f"{site.rstrip('/')}/join/{invitation.id}")


def _about(act: Act) -> str:
    moderator = _who(act.moderator) if act.moderator else "the operator"
    until = f" until {_utc(act.until)}" if act.until else ""
    return f"{_utc(act.at)}  {act.measure} {_subject_of(act)}{until}, by {moderator}: {act.reason or '-'}"


def _subject_of(act: Act) -> str:
    if act.club or act.tournament:
        return (
            f"the {'club' if act.club else 'tournament'} {act.old_name or ''} ({act.club or act.tournament})"
        )
    player = _who(act.player) if act.player else "nobody"
    return f"{player} at {act.table}" if act.table else player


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
