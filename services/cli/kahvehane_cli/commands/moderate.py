"""`kahvehane moderate`: its commands and their options."""

import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, get_args

import click

from kahvehane.contracts.invitations import MAX_INVITATION_USES
from kahvehane.contracts.moderation import NewTakedown, PlayerMeasure, TakedownMeasure
from kahvehane_cli.commands import SITE, Positive, run

PLAYER = click.argument("player")
DAYS = click.option("--days", type=Positive(36_500), help="For this long, not for good.")
REASON = click.option("--reason", default="", help="Why. It is kept, and the player is told.")
AS_JSON = click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
REPORT = click.option(
    "--report", "reports", type=click.IntRange(0, 2**53), multiple=True, help="Close this report. Repeatable."
)
REPLY = click.option("--reply", default="", help="For the authors of the reports that are closed.")


@click.group()
def moderate() -> None:
    """Appoint moderators, or moderate. PLAYER is an id, or a registered name."""


@moderate.command()
@PLAYER
@SITE
def appoint(player: str, data: Path) -> None:
    """Make a registered player a moderator, who then works at /moderation."""
    _act("appoint", player, data)


@moderate.command()
@PLAYER
@SITE
def unappoint(player: str, data: Path) -> None:
    """Make a moderator an ordinary player again."""
    _act("unappoint", player, data)


@moderate.command()
@SITE
@click.option("--closed", is_flag=True, help="The closed ones that are still kept, instead.")
@AS_JSON
def reports(data: Path, closed: bool, as_json: bool) -> None:
    """List the open reports, with what the accused said at the table."""
    from kahvehane_cli.moderation import list_reports

    run(list_reports(data, closed, as_json))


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
@REPORT
@REPLY
def mute(**given: Any) -> None:
    """Keep a player from chatting."""
    _act("mute", **given)


@moderate.command()
@PLAYER
@SITE
@DAYS
@REASON
@REPORT
@REPLY
def ban(**given: Any) -> None:
    """Shut a player out, end their games, and take them off the boards."""
    _act("ban", **given)


@moderate.command()
@PLAYER
@SITE
@REASON
def pardon(**given: Any) -> None:
    """Lift a mute or a ban."""
    _act("pardon", **given)


@moderate.command()
@PLAYER
@SITE
@REASON
@REPORT
@REPLY
def dismiss(**given: Any) -> None:
    """Close reports on a player, who is not told. Without --report, all of them."""
    _act("dismiss", **given)


@moderate.command()
@PLAYER
@click.argument("name")
@SITE
@REASON
@REPORT
@REPLY
def rename(**given: Any) -> None:
    """Give a player another name. The old one still signs in."""
    _act("rename", **given)


@moderate.command()
@PLAYER
@SITE
@click.option(
    "--reason", required=True, help="Why. It is kept for good and shown at each table, so name nobody."
)
@REPORT
@REPLY
def annul_all(**given: Any) -> None:
    """Annul every match that a player gained by."""
    _act("annul_all", **given)


def _takedown_of(kind: Literal["club", "tournament"]) -> Callable[..., None]:
    @click.argument("subject", metavar="ID")
    @click.argument("measure", type=click.Choice(get_args(TakedownMeasure)))
    @SITE
    @click.option("--reason", required=True, help="Why. It is kept, and those who run it are told.")
    @click.option("--name", default="", help="The new one, for rename.")
    def command(subject: str, measure: TakedownMeasure, data: Path, reason: str, name: str) -> None:
        from kahvehane_cli.moderation import take_down

        run(take_down(data, kind, subject, NewTakedown(measure, reason, name)))

    return command


moderate.command("club", help="Rename, hide or close a club. ID ends its address.")(_takedown_of("club"))
moderate.command("tournament", help="Rename, hide or close a tournament. ID ends its address.")(
    _takedown_of("tournament")
)


@moderate.command()
@SITE
@click.option("--label", default="From the command line", help="Whom it is for.")
@click.option("--uses", type=click.IntRange(1, MAX_INVITATION_USES), default=1, help="How many can register.")
@click.option("--days", type=Positive(36_500), default=14, help="How long it is valid.")
def invite(data: Path, label: str, uses: int, days: float) -> None:
    """Print a link by which people can register at a site that is not open to all."""
    from kahvehane.contracts.invitations import NewInvitation
    from kahvehane_cli.moderation import make_invitation

    run(make_invitation(data, NewInvitation(label, uses, days)))


def _act(
    measure: PlayerMeasure,
    player: str,
    data: Path,
    reason: str = "",
    reports: tuple[int, ...] = (),
    **more: Any,
) -> None:
    from kahvehane.contracts.moderation import ActRequest
    from kahvehane_cli.moderation import act_on

    request = ActRequest(
        secrets.token_hex(12), player, measure, reason, reports=list(reports) or None, **more
    )
    run(act_on(data, request))
