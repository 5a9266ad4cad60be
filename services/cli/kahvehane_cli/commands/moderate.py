"""Appoint moderators, or moderate. PLAYER is an id, or a registered name."""

import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, get_args
from urllib.parse import urljoin, urlsplit

import click
from msgspec import json

from kahvehane.client import Client
from kahvehane.config.settings import Settings, read
from kahvehane.contracts import PlayerRequest, moderation
from kahvehane.contracts.accounts import REVOKE_TOKEN, Player
from kahvehane.contracts.invitations import INVITE, MAX_INVITATION_USES, InvitationRequest, NewInvitation
from kahvehane.contracts.moderation import (
    Act,
    ActRequest,
    NewTakedown,
    PlayerMeasure,
    ReportQuery,
    TakedownMeasure,
    TakedownRequest,
)
from kahvehane.contracts.portal import OPERATORS_ERASURE, ErasureOrder
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane_cli.options import SITE, Positive
from kahvehane_cli.running import asynchronous
from kahvehane_lobby.accounts.sessions import id_of_token
from kahvehane_ops.instance import instance_at
from kahvehane_ops.local_servers.folder import published_addresses

DAYS = click.option("--days", type=Positive(36_500), help="For this long, not for good.")
REASON = click.option("--reason", default="", help="Why. It is kept, and the player is told.")
AS_JSON = click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
REPORT = click.option(
    "--report", "reports", type=click.IntRange(0, 2**53), multiple=True, help="Close this report. Repeatable."
)
REPLY = click.option("--reply", default="", help="For the authors of the reports that are closed.")
LASTING_REASON = click.option(
    "--reason", required=True, help="Why. It is kept for good and shown at each table, so name nobody."
)

moderate = click.Group("moderate", help=__doc__)


def _add_measure(measure: PlayerMeasure, about: str, *parameters: Callable[[Any], Any]) -> None:
    """Adds the subcommand that takes this measure against a PLAYER."""

    @asynchronous
    async def command(data: Path, reason: str = "", reports: tuple[int, ...] = (), **given: Any) -> None:
        request = ActRequest(
            secrets.token_hex(12), measure=measure, reason=reason, reports=list(reports) or None, **given
        )
        async with _running_site(data) as bus:
            act = await moderation.OPERATORS_ACT.ask(bus, request)
        click.echo(_outcome(request, act))

    for add_parameter in reversed((click.argument("player"), SITE, *parameters)):
        add_parameter(command)
    moderate.command(measure.replace("_", "-"), help=about)(command)


_add_measure("appoint", "Make a registered player a moderator, who then works at /moderation.")
_add_measure("unappoint", "Make a moderator an ordinary player again.")
_add_measure("mute", "Keep a player from chatting.", DAYS, REASON, REPORT, REPLY)
_add_measure(
    "ban", "Shut a player out, end their games, and take them off the boards.", DAYS, REASON, REPORT, REPLY
)
_add_measure("pardon", "Lift a mute or a ban.", REASON)
_add_measure(
    "dismiss",
    "Close reports on a player, who is not told. Without --report, all of them.",
    REASON,
    REPORT,
    REPLY,
)
_add_measure(
    "rename",
    "Give a player another name. The old one still signs in.",
    click.argument("name"),
    REASON,
    REPORT,
    REPLY,
)
_add_measure("annul_all", "Annul every match that a player gained by.", LASTING_REASON, REPORT, REPLY)


def _add_takedown(kind: Literal["club", "tournament"]) -> None:
    @moderate.command(kind, help=f"Rename, hide or close a {kind}. ID ends its address.")
    @click.argument("subject", metavar="ID")
    @click.argument("measure", type=click.Choice(get_args(TakedownMeasure)))
    @SITE
    @click.option("--reason", required=True, help="Why. It is kept, and those who run it are told.")
    @click.option("--name", default="", help="The new one, for rename.")
    @asynchronous
    async def command(subject: str, measure: TakedownMeasure, data: Path, reason: str, name: str) -> None:
        request = TakedownRequest(secrets.token_hex(12), kind, subject, NewTakedown(measure, reason, name))
        async with _running_site(data) as bus:
            click.echo(_about(await moderation.OPERATORS_TAKEDOWN.ask(bus, request)))


_add_takedown("club")
_add_takedown("tournament")


@moderate.command()
@SITE
@click.option("--closed", is_flag=True, help="The closed ones that are still kept, instead.")
@AS_JSON
@asynchronous
async def reports(data: Path, closed: bool, as_json: bool) -> None:
    """List the open reports, with what the accused said at the table."""
    async with _running_site(data) as bus:
        after = 0
        while reports := await moderation.REPORTS.ask(bus, ReportQuery(after, closed)):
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


@moderate.command()
@SITE
@AS_JSON
@asynchronous
async def log(data: Path, as_json: bool) -> None:
    """List what moderators and the operator have done, the newest first."""
    async with _running_site(data) as bus:
        offset: int | None = 0
        while offset is not None:
            page = await moderation.ACTS.ask(bus, offset)
            offset = page.next_offset
            for act in page.acts:
                click.echo(json.encode(act) if as_json else _about(act))


@moderate.command()
@SITE
@click.option("--label", default="From the command line", help="Whom it is for.")
@click.option("--uses", type=click.IntRange(1, MAX_INVITATION_USES), default=1, help="How many can register.")
@click.option("--days", type=Positive(36_500), default=14, help="How long it is valid.")
@asynchronous
async def invite(data: Path, label: str, uses: int, days: float) -> None:
    """Print a link by which people can register at a site that is not open to all."""
    terms = NewInvitation(label, uses, days)
    async with _running_site(data) as bus:
        invitation = await INVITE.ask(bus, InvitationRequest(secrets.token_hex(12), terms, moderator=None))
    click.echo(f"{_public_url(data)}/join/{invitation.id}")


@moderate.command("recovery-link")
@click.argument("player")
@SITE
@REASON
@asynchronous
async def recovery_link(player: str, data: Path, reason: str) -> None:
    """Print a link for a player who has lost both password and code. It works once, for a day."""
    request = ActRequest(secrets.token_hex(12), player, "recovery_link", reason, secret=secrets.token_hex(16))
    async with _running_site(data) as bus:
        await moderation.OPERATORS_ACT.ask(bus, request)
    click.echo(f"{_public_url(data)}/recover/{request.secret}")


@moderate.command()
@click.argument("player")
@SITE
@REASON
@click.option("--url", help="A gateway's address. By default, the site's own.")
@asynchronous
async def export(player: str, data: Path, reason: str, url: str | None) -> None:
    """Print all that the site holds about a player, as JSON, for its owner who has asked."""
    published = published_addresses(data)
    if published and not url:  # past the proxy
        url = urljoin(published.url, urlsplit(published.public_url).path)
    url = url or read(Settings).required("public_url")
    request = ActRequest(secrets.token_hex(12), player, "export", reason, secret=secrets.token_urlsafe(32))
    async with _running_site(data) as bus:
        act = await moderation.OPERATORS_ACT.ask(bus, request)
        assert act.player
        try:
            async with Client(url, request.secret) as owner:
                held = await owner.request("GET", "/api/me/data")
        finally:
            await REVOKE_TOKEN.ask(bus, PlayerRequest(act.player.id, id_of_token(request.secret)))
    click.echo(json.format(json.encode(held)))


@moderate.command()
@click.argument("player")
@SITE
@REASON
@click.confirmation_option(prompt="This cannot be undone. Erase the account?")
@asynchronous
async def erase(player: str, data: Path, reason: str) -> None:
    """Erase an account, for its owner who has asked. Their games stay, with no name."""
    async with _running_site(data) as bus:
        await OPERATORS_ERASURE.ask(bus, ErasureOrder(player, reason), max_wait=10)
    click.echo(f"{player} is erased.")


def _public_url(data: Path) -> str:
    published = published_addresses(data)
    site = (published.public_url or published.url) if published else read(Settings).public_url
    return site.rstrip("/")


def _outcome(request: ActRequest, act: Act) -> str:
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
    return f"{_who(act.player)} {done[request.measure]}"


def _about(act: Act) -> str:
    moderator = _who(act.moderator) if act.moderator else "the operator"
    until = f" until {_utc(act.until)}" if act.until else ""
    return f"{_utc(act.at)}  {act.measure} {_subject_of(act)}{until}, by {moderator}: {act.reason or '-'}"


def _subject_of(act: Act) -> str:
    for kind, subject in (("club", act.club), ("room", act.room), ("tournament", act.tournament)):
        if subject:
            return f"the {kind} {act.old_name or ''} ({subject})"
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
