"""Make, list and revoke the tokens with which a server of yours calls /api/operator."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path

import click
from msgspec import json

from kahvehane_cli.options import SITE
from kahvehane_cli.running import asynchronous
from kahvehane_lobby.portal.tokens import MAX_TOKENS, OperatorsTokens, TokenError
from kahvehane_ops.instance import instance_at

token = click.Group("token", help=__doc__)


@token.command(help=f"Print a new token. It is shown only this once. {MAX_TOKENS} can be valid at a time.")
@click.argument("name")
@SITE
@asynchronous
async def create(name: str, data: Path) -> None:
    async with _tokens_of(data) as tokens:
        click.echo(await tokens.create(name))


@token.command("list")
@SITE
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
@asynchronous
async def list_tokens(data: Path, as_json: bool) -> None:
    """List the tokens by name, with when each was made and revoked."""
    async with _tokens_of(data) as tokens:
        listed = await tokens.listed()
    for each in listed:
        state = f"revoked {_utc(each.revoked_at)}" if each.revoked_at else "valid"
        click.echo(json.encode(each) if as_json else f"{each.name}: made {_utc(each.created_at)}, {state}")
    if not (listed or as_json):
        click.echo("No token has been made.")


@token.command()
@click.argument("name")
@SITE
@asynchronous
async def revoke(name: str, data: Path) -> None:
    """Refuse the token of this name from now on."""
    async with _tokens_of(data) as tokens:
        await tokens.revoke(name)
    click.echo(f"{name} is revoked.")


@asynccontextmanager
async def _tokens_of(data: Path) -> AsyncIterator[OperatorsTokens]:
    """It needs no running site."""
    async with instance_at(data) as instance, instance.schema("lobby") as lobby:
        try:
            yield OperatorsTokens(lobby)
        except TokenError as mistake:
            raise click.ClickException(str(mistake)) from None


def _utc(at: datetime) -> str:
    return f"{at.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
