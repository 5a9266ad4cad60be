"""Commands for keeping a site on one server."""

import re
import sys
from contextlib import suppress
from pathlib import Path

import click

from kahvehane_cli.commands import FOLDER, SITE, run

KEEP = click.option(
    "--keep", type=click.IntRange(1, 3650), default=14, help="How many nightly backups to keep."
)
_DOMAIN = re.compile(r"([a-z0-9]([a-z0-9-]*[a-z0-9])?\.)*[a-z]([a-z0-9-]*[a-z0-9])?(:[0-9]{1,5})?")


def _domain(text: str) -> str:
    """People paste an address, too."""
    with suppress(UnicodeError):
        bare = text.lower().removeprefix("https://").rstrip("/").encode("idna").decode()
        if _DOMAIN.fullmatch(bare) and int(bare.partition(":")[2] or 443) <= 65535:
            return bare
    raise ValueError(f"{text!r} is not a domain, such as example.org")


@click.command()
@click.argument("domain", type=_domain)
@click.option("--out", type=FOLDER, default="server", help="The folder to write them to.")
@click.option("--port", type=click.IntRange(1024, 65535), default=8000, help="The site's port on loopback.")
@click.option("--set", "overrides", multiple=True, metavar="KEY=VALUE", help="A setting of the site.")
@KEEP
def server_files(domain: str, out: Path, port: int, overrides: tuple[str, ...], keep: int) -> None:
    """Write what one server needs to serve DOMAIN: systemd units, a Caddyfile and a nightly backup.

    It changes nothing outside --out. The install.sh there puts the files in place.
    """
    from kahvehane_cli.server.files import write_server_files

    run(write_server_files(domain, out, port, overrides, keep))


@click.command()
@click.argument("folder", type=FOLDER)
@SITE
@KEEP
def nightly_backup(folder: Path, data: Path, keep: int) -> None:
    """Back up into FOLDER, and restore the backup to check it. Only then delete the oldest.

    If the site has lost history since the backup before, that one is held for good, and this exits with 1.
    """
    from kahvehane_cli.server.nightly import run_nightly_backup

    run(run_nightly_backup(data, folder, keep))


@click.command()
@SITE
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
def doctor(data: Path, as_json: bool) -> None:
    """Check a running site, and say what to do about each problem. Exits with 1 if there is one."""
    from kahvehane_cli.server.doctor import run_doctor

    sys.exit(not run(run_doctor(data, as_json)))
