"""The options and types that several commands share."""

import math
import re
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import click

from kahvehane.config.settings import BadSetting, Settings, read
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
TIME_HELP = (
    "21:03 (the last time that it was), 'yesterday 21:03' or '2027-01-01 21:03', in the zone of the setting "
    "timezone, unless Z or an offset such as +03:00 follows."
)
_TIME = re.compile(
    r"(?:(?P<day>20[0-9]{2}-[0-9]{2}-[0-9]{2}|TODAY|YESTERDAY)[ T])?"
    r"(?P<hour>[0-9]{1,2})[:.](?P<minute>[0-9]{2})(?P<second>:[0-9]{2}(?:\.[0-9]{1,9})?)?"
    r" ?(?P<offset>Z|UTC|[+-][0-9]{2}(?::?[0-9]{2})?)?"
)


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


class Time(click.ParamType[datetime]):
    """A click type for a time as people type it, which `TIME_HELP` describes. It gives an aware datetime."""

    name = "time"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> datetime:
        if isinstance(value, datetime):
            return value
        try:
            return parse_time(value, datetime.now(ZoneInfo(read(Settings).timezone)))
        except BadSetting as fault:
            raise click.ClickException(str(fault)) from None
        except ValueError:
            self.fail(f"{value!r} is not a time such as 21:03 or '2027-01-01 21:03'", param, ctx)


def parse_time(text: str, now: datetime) -> datetime:
    """In the zone of `now`, unless the text has an offset. Of an hour that comes twice, it is the first."""
    parts = _TIME.fullmatch(" ".join(text.upper().split()))
    if not parts:
        raise ValueError(text)
    offset = (parts["offset"] or "").replace("UTC", "Z")
    clock = time.fromisoformat(f"{parts['hour']:0>2}:{parts['minute']}{parts['second'] or ''}{offset}")
    zone = clock.tzinfo or now.tzinfo
    today = datetime.combine(now.astimezone(zone).date(), clock, zone)
    if parts["day"] == "YESTERDAY" or (not parts["day"] and today > now.astimezone(UTC)):
        return today - timedelta(days=1)
    if parts["day"] in (None, "TODAY"):
        return today
    return datetime.combine(date.fromisoformat(parts["day"]), clock, zone)
