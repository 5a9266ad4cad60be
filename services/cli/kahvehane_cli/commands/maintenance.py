"""An operator's commands on the whole log. They work while the site runs, and while it is stopped."""

import sys
from datetime import datetime
from pathlib import Path
from typing import get_args

import click

from kahvehane.config.installed import CONSUMERS
from kahvehane_cli.commands import FOLDER, NODES, SITE, run, table_id
from kahvehane_cli.parts.problems import Part

DAY = click.DateTime(["%Y-%m-%d"])


@click.command()
@SITE
@click.option("--since", type=DAY, help="Only tables opened on this day or later.")
@click.option("--until", type=DAY, help="Only tables opened on this day or earlier.")
@click.option("--player", help="Only this player's tables: an id, or a registered name.")
@click.option("--table", type=table_id, metavar="TABLE", help="Only this table: its id or its link.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
def audit(
    data: Path,
    since: datetime | None,
    until: datetime | None,
    player: str | None,
    table: str | None,
    as_json: bool,
) -> None:
    """Verify every table in the log, and all that was derived from it.

    Exits with 1 on a finding, and with 2 if the audit could not be made.
    """
    from kahvehane_audit.log.audit import TableFilter
    from kahvehane_cli.maintenance.auditing import run_audit

    choice = TableFilter(since.date() if since else None, until.date() if until else None, player, table)
    try:
        sys.exit(bool(run(run_audit(data, choice, as_json))))
    except click.ClickException as error:
        raise click.UsageError(error.message) from None


@click.command()
@click.argument("table", type=table_id)
@SITE
@click.option(
    "--reason", required=True, help="Why. It is kept for good and shown at the table, so name nobody."
)
def annul(table: str, data: Path, reason: str) -> None:
    """Take back the Elo and çekirdek that an ended table gave, by appending a correction."""
    from kahvehane_cli.moderation import annul_table

    run(annul_table(data, table, reason))


@click.command()
@click.argument("table", type=table_id)
@SITE
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def inspect(table: str, data: Path, as_json: bool) -> None:
    """Show a table's timeline: each command, clock, outage and connection. The table may be in play.

    It ends with the facts about each turn that ran out of time. TABLE is an id or a link.
    """
    from kahvehane_cli.maintenance.inspecting import run_inspect

    run(run_inspect(data, table, as_json))


@click.command()
@SITE
@click.option(
    "--older-than",
    type=click.IntRange(0, 10**9),
    metavar="SECONDS",
    help="Since a table's last commit.  [default: the setting archive_after_seconds]",
)
@click.option("--repeat", is_flag=True, help="Go on for ever, at each archive_every_seconds.")
@click.option(
    "--forget", metavar="FILE", help="Only give up on this archive file, or table, which is lost for good."
)
def archive(data: Path, older_than: int | None, repeat: bool, forget: str | None) -> None:
    """Move ended tables from JetStream to the archive now. `up` does it by itself.

    The last line is JSON: how many tables and turns were moved, and the bytes that they now take.
    """
    from kahvehane_cli.maintenance.archiving import forget_file, keep_archiving, run_archive

    if forget:
        run(forget_file(data, forget))
    else:
        run(keep_archiving(data, older_than) if repeat else run_archive(data, older_than))


@click.command()
@SITE
def rebuild(data: Path) -> None:
    """Make every projection again from the log, and change over to them at once."""
    from kahvehane_cli.maintenance.tasks import run_rebuild

    run(run_rebuild(data))


@click.command()
@click.argument("consumers", nargs=-1, metavar="[CONSUMER]...", type=click.Choice(CONSUMERS))
@SITE
@click.option("--since", type=DAY, help="Only commits made on this day or later.")
def catch_up(consumers: tuple[str, ...], data: Path, since: datetime | None) -> None:
    """Hand the log to consumers again, so that they take in whatever they missed. Nothing counts twice.

    A CONSUMER is clock, lobby, notify or projections, which also announces results. The default is all four.
    The site must be running. Exits with 1 if a consumer fails on a commit.
    """
    from kahvehane_cli.maintenance.catching_up import run_catch_up

    sys.exit(bool(run(run_catch_up(data, consumers or CONSUMERS, since))))


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@SITE
def backup(file: Path, data: Path) -> None:
    """Save the streams, archive, accounts and keys to FILE, or with - to standard output.

    The file is a secret: its keys foretell every roll.
    """
    from kahvehane_cli.backups.tasks import run_backup

    if not file.parent.is_dir():
        raise click.BadParameter(f"there is no folder {file.parent}", param_hint="FILE")
    run(run_backup(data, file))


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--data", type=FOLDER, default="data", help="An empty folder, or one to make.")
@click.option("--nats-nodes", type=NODES, default=1, help="How many nodes keep a copy of each stream.")
@click.option(
    "--replaces",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The data folder of the site that this one replaces.  [default: --data with .old added]",
)
def restore(file: Path, data: Path, nats_nodes: int, replaces: Path | None) -> None:
    """Make a site from the backup in FILE, or with - on standard input.

    Its unfinished tables go on, but earn no rewards. An account stays erased if any backup in FILE's folder,
    or the replaced site, says so. All else that came later is undone, even bans and changes of password.
    """
    from kahvehane_cli.backups.tasks import run_restore

    run(run_restore(data, file, nats_nodes, replaces))


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path))
@SITE
def apply_erasures(file: Path, data: Path) -> None:
    """Erase the accounts that the backup in FILE, or with - on standard input, lists as erased.

    `restore` does this by itself for the backups that it can see.
    """
    from kahvehane_cli.backups.tasks import run_apply_erasures

    run(run_apply_erasures(data, file))


@click.command()
@SITE
@click.option("--shards", type=click.IntRange(1, 1000), help="Streams of tables, in all.  [default: 2]")
@click.option(
    "--nats-nodes",
    type=NODES,
    help="How many nodes keep a copy of each stream of a new site.  [default: 1]",
)
def provision(data: Path, shards: int | None, nats_nodes: int | None) -> None:
    """Make a new site on empty servers, or check that the parts of one belong together and add shards.

    New shards are used within seconds, and no table moves.
    """
    from kahvehane_cli.parts.tasks import run_provision

    run(run_provision(data, shards, nats_nodes))


@click.command()
@click.argument("parts", nargs=-1, required=True, metavar="PART...", type=click.Choice(get_args(Part)))
@SITE
def accept_loss(parts: tuple[Part, ...], data: Path) -> None:
    """Let a stopped site start without what it has lost, if there is no copy and no backup.

    A PART is streams, database, archive or keys. This cannot be undone.
    """
    from kahvehane_cli.parts.tasks import run_accept_loss

    run(run_accept_loss(data, parts))


@click.command()
def nats_users() -> None:
    """Print a NATS user for each service, as configuration. It takes their passwords from passwords.conf."""
    from kahvehane_cli.local_servers.nats_users import as_configuration

    click.echo(as_configuration(), nl=False)
