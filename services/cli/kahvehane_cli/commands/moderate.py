"""`kahvehane moderate`: its commands and their options."""

from pathlib import Path
from typing import Literal

import click

from kahvehane_cli.commands import SITE, Positive, run

DAYS = click.option("--days", type=Positive(36_500), help="For this long, not for good.")


@click.group()
def moderate() -> None:
    """Read players' reports, and act on them. PLAYER is an id, or a registered name."""


@moderate.command()
@SITE
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
def reports(data: Path, as_json: bool) -> None:
    """List the open reports, with what the accused said at the table."""
    from kahvehane_cli.moderation import list_reports

    run(list_reports(data, as_json))


@moderate.command()
@click.argument("player")
@SITE
@DAYS
def mute(player: str, data: Path, days: float | None) -> None:
    """Keep a player from chatting."""
    _sanction(data, player, "mute", days)


@moderate.command()
@click.argument("player")
@SITE
@DAYS
def ban(player: str, data: Path, days: float | None) -> None:
    """Shut a player out, and close their open sockets."""
    _sanction(data, player, "ban", days)


@moderate.command()
@click.argument("player")
@SITE
def pardon(player: str, data: Path) -> None:
    """Lift a mute or a ban, or dismiss the reports on a player."""
    _sanction(data, player, "pardon", None)


def _sanction(data: Path, player: str, measure: Literal["mute", "ban", "pardon"], days: float | None) -> None:
    from kahvehane.messages.lobby import Sanction
    from kahvehane_cli.moderation import sanction

    run(sanction(data, Sanction(player, measure, days)))
