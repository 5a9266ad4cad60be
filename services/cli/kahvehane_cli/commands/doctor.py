"""Check a running site, and say what to do about each problem. Exits with 1 if there is one."""

from pathlib import Path

import click
from click import ClickException
from msgspec import json

from kahvehane_cli.options import SITE
from kahvehane_cli.running import command
from kahvehane_ops.local_servers.folder import published_addresses
from kahvehane_ops.server.doctor import examine


@command
@SITE
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
async def doctor(data: Path, as_json: bool) -> bool:
    if not (addresses := published_addresses(data)):
        raise ClickException(f"no site is running in {data}; start it, or name its folder with --data")
    is_well = True
    async for finding in examine(data, addresses):
        is_well &= not finding.advice
        verdict = "PROBLEM" if finding.advice else "ok"
        advice = f"\n{'':21}{finding.advice}" if finding.advice else ""
        click.echo(
            json.encode(finding) if as_json else f"{verdict:8} {finding.check:11} {finding.found}{advice}"
        )
    return not is_well
