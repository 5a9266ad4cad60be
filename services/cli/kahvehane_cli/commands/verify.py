"""Check records: the seed, every roll and deal, every move, the clocks and the result.

For a tournament's record: the draw, pairings and ranking, and each result whose table's record is given.
A FILE whose name ends in .jsonl holds a record on each line.

Prints a line for each, which names its first fault. Exits with 0 if all are sound, 1 if one is not,
and 2 if one cannot be read.
"""

import re
import sys
from pathlib import Path

import click
from msgspec import DecodeError, json

from kahvehane.contracts.fairness import Keys
from kahvehane.text_files import decode_text
from kahvehane_audit.files import verdicts_on

_KEY = re.compile("[0-9a-fA-F]{64}")


@click.command(help=__doc__)
@click.argument(
    "files", nargs=-1, required=True, metavar="FILE...", type=click.Path(allow_dash=True, readable=False)
)
@click.option("--key", help="The site's public key in hex, or a file of them, such as its /api/keys.")
def verify(files: tuple[str, ...], key: str | None) -> None:
    worst = 0
    for name, status, words in verdicts_on(files, None if key is None else _keys_in(key)):
        click.echo(f"{click.format_filename(name)}: {words}")
        worst = max(worst, status)
    sys.exit(worst)


def _keys_in(key: str) -> list[str]:
    """Only a list of keys will do. A record names the key that signed it, and must not vouch for itself."""
    try:
        text = key if _KEY.fullmatch(key.strip()) else decode_text(Path(key).read_bytes())
    except OSError as error:
        raise click.BadParameter(
            f"it is not 64 hex digits, nor a file: {error.strerror}", param_hint="--key"
        ) from None
    try:
        keys = json.decode(text, type=Keys).keys
    except DecodeError:
        keys = text.split()
    if not (keys and all(map(_KEY.fullmatch, keys))):
        raise click.BadParameter(
            "the file must be a site's /api/keys, or hold only keys of 64 hex digits", param_hint="--key"
        )
    return keys
