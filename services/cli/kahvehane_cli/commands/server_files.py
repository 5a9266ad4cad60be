"""Write what one server needs to serve DOMAIN: systemd units, a Caddyfile and a nightly backup.

DOMAIN may have a path, as in example.org/games. With --set backup_url=URL, encrypted copies go to that
store. It changes nothing outside --out. The install.sh there puts the files in place.
"""

import re
import sys
from contextlib import suppress
from pathlib import Path

import click

from kahvehane.config.settings import read
from kahvehane_cli.options import FOLDER, KEEP
from kahvehane_cli.running import command
from kahvehane_ops.offsite.settings import OffsiteSettings
from kahvehane_ops.server.files import BACKUP_KEY, write_server_files

_HIDDEN_FROM_THE_SERVICE = ("/home", "/root", "/tmp", "/var/tmp")
_DOMAIN = re.compile(r"([a-z0-9]([a-z0-9-]*[a-z0-9])?\.)*[a-z]([a-z0-9-]*[a-z0-9])?(:[0-9]{1,5})?")


def _domain(text: str) -> str:
    """People paste an address, too. A path keeps its case, and is checked as a part of `public_url`."""
    host, _, path = re.sub("(?i)^https://", "", text).partition("/")
    with suppress(UnicodeError):
        bare = host.lower().encode("idna").decode()
        if _DOMAIN.fullmatch(bare) and int(bare.partition(":")[2] or 443) <= 65535:
            return f"{bare}/{path}".rstrip("/")
    raise ValueError(f"{text!r} is not a domain, such as example.org")


@command
@click.argument("domain", type=_domain)
@click.option("--out", type=FOLDER, default="server", help="The folder to write them to.")
@click.option("--port", type=click.IntRange(1024, 65535), default=8000, help="The site's port on loopback.")
@click.option("--set", "overrides", multiple=True, metavar="KEY=VALUE", help="A setting of the site.")
@KEEP
async def server_files(domain: str, out: Path, port: int, overrides: tuple[str, ...], keep: int) -> None:
    program = Path(sys.argv[0]).absolute()  # noqa: ASYNC240
    write_server_files(domain, out, port, overrides, keep, program)
    click.echo(
        f"Wrote the files for https://{domain} to {out}. Read them, and then run: sudo sh {out}/install.sh"
    )
    offsite = read(OffsiteSettings)
    if offsite.backup_url:
        click.echo(
            f"First save the key in {out / BACKUP_KEY} off this machine, such as in a password manager, "
            "with the store's address and keys. No outside copy can be opened without it, so install.sh "
            "asks for it."
        )
    else:
        click.echo("No copy will leave this machine. For that, add: --set backup_url=s3://BUCKET/PREFIX")
    if offsite.folder and any(map(offsite.folder.is_relative_to, _HIDDEN_FROM_THE_SERVICE)):
        click.echo(f"The service may not write to {offsite.folder}. Mount the store under /mnt.", err=True)
    for path in (program, Path(sys.executable).resolve()):  # noqa: ASYNC240
        if any(map(path.is_relative_to, _HIDDEN_FROM_THE_SERVICE)):
            click.echo(
                f"The service may not read {path}. Install Kahvehane in /opt/kahvehane with the system's "
                "Python, and write the files again.",
                err=True,
            )
