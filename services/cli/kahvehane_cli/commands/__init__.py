"""What the commands share. Each imports the rest when it runs, so `serve` loads only its own service."""

from collections.abc import Coroutine
from pathlib import Path
from typing import TypeVar

import click
import uvloop
from click import ClickException

from kahvehane.refusal import Refused
from kahvehane.runtime.settings import BadSetting

T = TypeVar("T")
FOLDER = click.Path(file_okay=False, path_type=Path)
NODES = click.Choice([1, 3, 5])
SITE = click.option("--data", type=FOLDER, default="data", help="The site's data folder.")


def run(work: Coroutine[None, None, T]) -> T:
    """What the user can put right ends in one line. A traceback means a fault of ours."""
    try:
        return uvloop.run(work)
    except (BadSetting, Refused, OSError) as error:
        raise ClickException(str(error)) from None
