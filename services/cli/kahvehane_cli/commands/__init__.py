"""What the commands share. Each imports the rest when it runs, so `serve` loads only its own service."""

import json
import math
import re
import resource
from collections.abc import Coroutine
from pathlib import Path
from typing import Any, TypeVar

import click
import uvloop
from click import ClickException

from kahvehane.config.settings import BadSetting
from kahvehane.refusal import Refused
from kahvehane.table.ids import SPELLING

T = TypeVar("T")


class Positive(click.FloatRange):
    """A click type for a number above zero."""

    def __init__(self, most: float) -> None:
        super().__init__(0, most, min_open=True)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):  # which is in every range
            self.fail("it must be a number", param, ctx)
        return number


FOLDER = click.Path(file_okay=False, path_type=Path)
NODES = click.Choice([1, 3, 5])
SITE = click.option("--data", type=FOLDER, default="data", help="The site's data folder.")
TABLE = re.compile(
    rf"(?:(?P<site>https?://[^/]+)/t/)?(?P<table>{SPELLING.pattern})(?:/[a-z]*)?(?:#(?P<turn>[0-9]{{1,6}}))?"
)
"""A table's id, or a link to one of its pages."""


def table_id(text: str) -> str:
    return named["table"] if (named := TABLE.fullmatch(text)) else text


def run(work: Coroutine[None, None, T]) -> T:
    """What the user can put right ends in one line. A traceback means a fault of ours."""
    _allow_many_sockets()
    try:
        return uvloop.run(work)
    except (BadSetting, Refused, OSError) as error:
        raise ClickException(str(error)) from None


def _allow_many_sockets() -> None:
    """A shell's usual limit of 1,024 open files would be 500 tables."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    most = max(soft, 10_240) if hard == resource.RLIM_INFINITY else hard  # macOS says so, and grants less
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))


class TableOption(click.ParamType[tuple[str, Any]]):
    """NAME=VALUE, where the value is JSON."""

    name = "name=value"

    def convert(
        self, value: str, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[str, Any]:
        name, _, text = value.partition("=")
        try:
            return name, json.loads(text)
        except ValueError:
            self.fail(f"{value!r} is not a name, =, and a JSON value, such as partners=true", param, ctx)
