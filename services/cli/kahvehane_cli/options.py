"""The options and types that several commands share."""

import math
import re
from pathlib import Path
from typing import Any

import click

from kahvehane.table.ids import SPELLING

DAY = click.DateTime(["%Y-%m-%d"])
BACKUP = click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path))
KEEP = click.option(
    "--keep", type=click.IntRange(1, 3650), default=14, help="How many nightly backups to keep."
)
SITE_OF_TABLE = click.option(
    "--url", default="http://127.0.0.1:8000", help="The site that a TABLE id is fetched from."
)
FOLDER = click.Path(file_okay=False, path_type=Path)
NODES = click.Choice([1, 3, 5])
SITE = click.option("--data", type=FOLDER, default="data", help="The site's data folder.")
TABLE = re.compile(
    rf"(?:(?P<site>https?://[^?#]+)/t/)?(?P<table>{SPELLING.pattern})(?:/[a-z]*)?(?:#(?P<turn>[0-9]{{1,6}}))?"
)
"""A table's id, or a link to one of its pages."""


def table_id(text: str) -> str:
    return named["table"] if (named := TABLE.fullmatch(text)) else text


class Positive(click.FloatRange):
    """A click type for a number above zero."""

    def __init__(self, most: float) -> None:
        super().__init__(0, most, min_open=True)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):  # which is in every range
            self.fail("it must be a number", param, ctx)
        return number
