"""`kahvehane audit`: runs the audit and prints its findings."""

from pathlib import Path

import click
from click import ClickException
from msgspec import json

from kahvehane.contracts.fairness import DiceStatistics
from kahvehane.log.tables import TableLog
from kahvehane.runtime.database import database, migrations_of
from kahvehane.table.ids import TableId
from kahvehane.telemetry.logs import configure_logs
from kahvehane_audit.log.audit import Audit, TableFilter
from kahvehane_cli.archive_access import archive_of
from kahvehane_cli.instance import Instance, instance_at
from kahvehane_cli.maintenance import progress_bar
from kahvehane_lobby.accounts.players import PlayerDirectory

LISTED_IN_JSON = 10_000


async def run_audit(data: Path, choice: TableFilter, as_json: bool) -> int:
    """Returns how many findings there are."""
    count = 0
    listed = []
    async with instance_at(data) as instance, archive_of(instance.settings) as archive:
        configure_logs("audit", instance.settings.log_level)  # on standard error, apart from the findings
        choice = await _resolved(instance, choice)
        with progress_bar("Auditing", 2 * sum((await TableLog(instance.bus).lengths()).values())) as progress:
            audit = Audit(instance.bus, archive.index, instance.settings, choice, progress)
            async for finding in audit.findings():
                count += 1
                if not as_json:
                    click.echo(f"{finding.table or 'site'}: {finding.kind}: {finding.detail}")
                elif count <= LISTED_IN_JSON:
                    listed.append(finding)
    if as_json:
        click.echo(
            json.encode(
                {
                    "tables": audit.tables,
                    "commits": audit.commits,
                    "finding_count": count,
                    "findings": listed,
                    "dice": audit.dice,
                }
            )
        )
    else:
        click.echo(_about(audit.dice))
        click.echo(f"Tables: {audit.tables}. Commits: {audit.commits}. Findings: {count or 'none'}.")
    return count


async def _resolved(instance: Instance, choice: TableFilter) -> TableFilter:
    """A filter that names nothing is a mistake, and must not pass for a clean audit."""
    if choice.table is not None:
        log = TableLog(instance.bus)
        table = TableId.parse(choice.table)
        if not (await log.has_ended(table) or await log.head(table)):
            raise ClickException(f"there is no table {choice.table}")
    if choice.since and choice.until and choice.since > choice.until:
        raise ClickException("--since is later than --until")
    if choice.player is None:
        return choice
    async with database(instance.settings.database_url, "lobby", migrations_of("lobby")) as store:
        directory = PlayerDirectory(store)
        return choice._replace(player=(await directory.by_id_or_name(choice.player)).id)


def _about(dice: DiceStatistics) -> str:
    counts = f"Dice: {dice.rolls} rolls. Faces 1 to 6: {', '.join(map(str, dice.faces))}."
    tests = [
        f"Chi-square over the {what}: {test.statistic:.1f} with df = {test.freedom}, p = {test.p:.3g}."
        for what, test in (("6 faces", dice.faces_test), ("36 rolls", dice.pairs_test))
        if test
    ]
    return "\n".join([f"{counts} Doubles: {dice.doubles}, of {dice.rolls / 6:.0f} expected.", *tests])
