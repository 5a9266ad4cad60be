"""Verify every table in the log, and all that was derived from it.

Exits with 1 on a finding, and with 2 if the audit could not be made.
"""

import sys
from datetime import datetime
from pathlib import Path

import click
from msgspec import json

from kahvehane.contracts.fairness import DiceStatistics
from kahvehane.telemetry.logs import configure_logs
from kahvehane_audit.log.audit import Audit, TableFilter
from kahvehane_cli.options import DAY, SITE, table_id
from kahvehane_cli.running import progress_bar, run
from kahvehane_ops.archive_access import archive_of
from kahvehane_ops.instance import instance_at
from kahvehane_ops.maintenance.auditing import resolved

LISTED_IN_JSON = 10_000


@click.command(help=__doc__)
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
    choice = TableFilter(since.date() if since else None, until.date() if until else None, player, table)
    try:
        sys.exit(bool(run(_audit(data, choice, as_json))))
    except click.ClickException as error:
        raise click.UsageError(error.message) from None


async def _audit(data: Path, choice: TableFilter, as_json: bool) -> int:
    """Returns how many findings there are."""
    count = 0
    listed = []
    async with instance_at(data) as instance, archive_of(instance.settings) as archive:
        configure_logs("audit", instance.settings.log_level)  # on standard error, apart from the findings
        choice = await resolved(instance, archive, choice)
        with progress_bar("Auditing", 2 * await instance.commit_count()) as progress:
            audit = Audit(instance.bus, archive.index, instance.settings, choice, progress)
            async for finding in audit.findings():
                count += 1
                if not as_json:
                    click.echo(f"{finding.table or 'site'}: {finding.kind}: {finding.detail}")
                elif count <= LISTED_IN_JSON:
                    listed.append(finding)
    if as_json:
        counts = {"tables": audit.tables, "commits": audit.commits, "finding_count": count}
        click.echo(json.encode({**counts, "findings": listed, "dice": audit.dice}))
    else:
        click.echo(_about(audit.dice))
        click.echo(f"Tables: {audit.tables}. Commits: {audit.commits}. Findings: {count or 'none'}.")
    return count


def _about(dice: DiceStatistics) -> str:
    counts = f"Dice: {dice.rolls} rolls. Faces 1 to 6: {', '.join(map(str, dice.faces))}."
    tests = [
        f"Chi-square over the {what}: {test.statistic:.1f} with df = {test.freedom}, p = {test.p:.3g}."
        for what, test in (("6 faces", dice.faces_test), ("36 rolls", dice.pairs_test))
        if test
    ]
    return "\n".join([f"{counts} Doubles: {dice.doubles}, of {dice.rolls / 6:.0f} expected.", *tests])
