"""What a feature tells the lobby. Each folder's `feature.py` has one `FEATURE`."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import LiteralString

import kahvehane_lobby
from kahvehane.config.settings import Settings
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.news import Topic
from kahvehane.runtime.database import Database, Transaction
from kahvehane.runtime.service import Service

ANSWER_WITHIN = 3
"""How long a request waits for its own clearing up. The background does the rest."""
FINISH_EVERY = 10

Announcements = Iterable[tuple[str, Topic]]


async def _nothing(*_arguments: object) -> None:
    pass


@dataclass(frozen=True)
class Feature:
    serve: Callable[[Service, Database], Awaitable[None]] = _nothing
    """Starts its handlers and its background jobs."""
    export: Mapping[LiteralString, LiteralString] = field(default_factory=dict)
    """Its keys in a player's data download, each with an SQL expression on their row of `players`."""
    erase: Callable[[Transaction, str], Awaitable[Announcements | None]] = _nothing
    """Deletes a player's data, and may be repeated. It can name players who must be told afterwards."""
    erase_elsewhere: Callable[[Database, Bus, str], Awaitable[None]] = _nothing
    """The same for what is not in the database."""
    prune: Callable[[Database, Settings], Awaitable[None]] = _nothing
    """Deletes the rows whose lifetimes are over."""
    keeps_guest: LiteralString = "false"
    """An SQL condition on a row of `players`, under which an idle guest is not pruned."""
    titles: LiteralString | None = None
    """A query for the `id` and `name` of all that a notice may be about. `asker.reader` is its player."""


def list_of(query: LiteralString) -> LiteralString:
    """For `export`: the query's rows, as objects."""
    return f"ARRAY(SELECT to_jsonb(own) FROM ({query}) AS own)"


@cache
def features() -> list[Feature]:
    folders = [each.name for each in iter_modules(kahvehane_lobby.__path__) if each.ispkg]
    return [import_module(f"kahvehane_lobby.{folder}.feature").FEATURE for folder in folders]
