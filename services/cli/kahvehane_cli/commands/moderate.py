"""`kahvehane moderate`: its commands and their options."""

from pathlib import Path

import click

from kahvehane.api.moderation import MAX_INVITATION_USES, Measure
from kahvehane_cli.commands import SITE, Positive, run

PLAYER = click.argument("player")
DAYS = click.option("--days", type=Positive(36_500), help="For this long, not for good.")
REASON = click.option("--reason", default="", help="Why. It is kept, and the player is told.")
AS_JSON = click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")


@click.group()
def moderate() -> None:
    """Appoint moderators, or moderate. PLAYER is an id, or a registered name."""


@moderate.command()
@PLAYER
@SITE
def appoint(player: str, data: Path) -> None:
    """Make a registered player a moderator, who then works at /moderation."""
    _act(data, player, "appoint")


@moderate.command()
@PLAYER
@SITE
def unappoint(player: str, data: Path) -> None:
    """Make a moderator an ordinary player again."""
    _act(data, player, "unappoint")


@moderate.command()
@SITE
@AS_JSON
def reports(data: Path, as_json: bool) -> None:
    """List the open reports, with what the accused said at the table."""
    from kahvehane_cli.moderation import list_reports

    run(list_reports(data, as_json))


@moderate.command()
@SITE
@AS_JSON
def log(data: Path, as_json: bool) -> None:
    """List what moderators and the operator have done, the newest first."""
    from kahvehane_cli.moderation import list_acts

    run(list_acts(data, as_json))


@moderate.command()
@PLAYER
@SITE
@DAYS
@REASON
def mute(player: str, data: Path, days: float | None, reason: str) -> None:
    """Keep a player from chatting."""
    _act(data, player, "mute", reason, days)


@moderate.command()
@PLAYER
@SITE
@DAYS
@REASON
def ban(player: str, data: Path, days: float | None, reason: str) -> None:
    """Shut a player out, close their open sockets, and take them off the boards."""
    _act(data, player, "ban", reason, days)


@moderate.command()
@PLAYER
@SITE
@REASON
def pardon(player: str, data: Path, reason: str) -> None:
    """Lift a mute or a ban, and close the reports on a player."""
    _act(data, player, "pardon", reason)


@moderate.command()
@PLAYER
@SITE
@REASON
def dismiss(player: str, data: Path, reason: str) -> None:
    """Close the reports on a player, who is not told."""
    _act(data, player, "dismiss", reason)


@moderate.command()
@PLAYER
@click.argument("name")
@SITE
@REASON
def rename(player: str, name: str, data: Path, reason: str) -> None:
    """Give a player another name. The old one still signs in."""
    _act(data, player, "rename", reason, name=name)


@moderate.command()
@PLAYER
@SITE
@click.option(
    "--reason", required=True, help="Why. It is kept for good and shown at each table, so name nobody."
)
def annul_all(player: str, data: Path, reason: str) -> None:
    """Annul every match that a player gained by."""
    _act(data, player, "annul_all", reason)


@moderate.command()
@SITE
@click.option("--label", default="From the command line", help="Whom it is for.")
@click.option("--uses", type=click.IntRange(1, MAX_INVITATION_USES), default=1, help="How many can register.")
@click.option("--days", type=Positive(36_500), default=14, help="How long it is valid.")
def invite(data: Path, label: str, uses: int, days: float) -> None:
    """Print a link by which people can register at a site that is not open to all."""
    from kahvehane.api.moderation import NewInvitation
    from kahvehane_cli.moderation import make_invitation

    run(make_invitation(data, NewInvitation(label, uses, days)))


def _act(
    data: Path, player: str, measure: Measure, reason: str = "", days: float | None = None, name: str = ""
) -> None:
    from kahvehane_cli.moderation import act_on

    run(act_on(data, player, measure, reason, days, name))
