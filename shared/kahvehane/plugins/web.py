"""A game's pages."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from kahvehane.api.frames import View
from kahvehane.api.players import Player


class TableRequest(Protocol):
    """A request for a page about one table."""

    async def view(self) -> View:
        """The table as the visitor may see it."""

    async def players(self, ids: Iterable[str]) -> dict[str, Player]: ...


class Page(NamedTuple):
    template: str
    values: Mapping[str, Any]


class WebPart(NamedTuple):
    folder: Path
    """It holds `templates/<ruleset>/`, `static/<ruleset>/` and `locale/`, which join the gateway's own."""
    position: int = 100
    """Games with a lower one come first on every page."""
    table_pages: Mapping[str, Callable[[TableRequest], Awaitable[Page]]] = {}
    """The game's own routes, by the last part of /t/{table}/<name>."""
