"""A game's pages."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

from kahvehane.api.frames import View
from kahvehane.config import installed
from kahvehane.contracts import MAX_FRAME_BYTES
from kahvehane.contracts.accounts import Player
from kahvehane.contracts.rewards import PastMatch
from kahvehane.messaging.calls import Call
from kahvehane.messaging.paging import Page as Piece
from kahvehane.messaging.paging import Part
from kahvehane.messaging.refusals import RefusalKind

Q = TypeVar("Q")
A = TypeVar("A")


class Request(Protocol):
    """A request for one of a game's own pages or routes."""

    @property
    def visitor_id(self) -> str | None: ...

    @property
    def me(self) -> Player:
        """Refuses a stranger."""

    def path_part(self, name: str) -> str:
        """What stands for `{name}` in the path. It is an id, of letters, digits, `-` and `_`."""

    async def ask(self, call: Call[Q, A], question: Q, max_wait: float = 5.0) -> A: ...

    async def ask_for_all(self, call: Call[Part, Piece], subject: str = "") -> bytes: ...

    async def players(self, ids: Iterable[str]) -> dict[str, Player]: ...


class TableRequest(Request, Protocol):
    """A request for a page about one table."""

    async def view(self) -> View:
        """The table as the visitor may see it."""


class Page(NamedTuple):
    template: str
    values: Mapping[str, Any]


class Rate(NamedTuple):
    burst: int
    per_second: float


class Route(NamedTuple):
    """A route under /api. The handler takes a `Request`, and perhaps a body. Its types describe it."""

    method: str
    path: str
    handler: Callable[..., Awaitable[Any]]
    status: int = 200
    anyone: bool = False
    idempotent: bool = False
    """It is safe however late a copy of it comes."""
    holds: Any = None
    """The type in an answer that is `Raw`."""
    max_bytes: int = MAX_FRAME_BYTES
    rate: Rate | None = None
    """For each player, and for each address of a stranger."""


class WebPart(NamedTuple):
    folder: Path
    """It holds `templates/<ruleset>/`, `static/<ruleset>/` and `locale/`, which join the gateway's own."""
    position: int = 100
    """Games with a lower one come first on every page."""
    table_pages: Mapping[str, Callable[[TableRequest], Awaitable[Page]]] = {}
    """The game's own routes, by the last part of /t/{table}/<name>."""
    pages: Mapping[str, Callable[[Request], Awaitable[Page]]] = {}
    """By path. Each should begin with the game's name."""
    routes: Sequence[Route] = ()
    refusals: Sequence[RefusalKind] = ()
    """The statuses of its own refusals. One that its rules raise needs none: it is a 409."""
    profile: Callable[[Request, Player], Awaitable[Page]] | None = None
    """A part of each player's profile. It is left out if it takes over half a second."""
    evidence: Callable[[Request, Player, list[PastMatch]], Awaitable[Page]] | None = None
    """A part of the moderators' page about a player, given the latest matches. Its values must be JSON."""


def web_parts() -> dict[str, WebPart]:
    """In the order in which pages show them."""
    return dict(sorted(installed.parts("web").items(), key=lambda item: item[1].position))
