"""A player's own tables, and those that anyone can watch."""

from collections.abc import Awaitable, Callable
from typing import Any

from msgspec import Struct

from kahvehane.contracts import Nothing
from kahvehane.messaging.calls import Call
from kahvehane.table.events import Level, Outcome
from kahvehane.table.placings import Verdict


class InPlay(Struct, frozen=True):
    table: str
    game: str
    options: dict[str, Any]
    players: list[str]


class TablesInPlay(Struct, frozen=True):
    tables: list[InPlay]


class MyTable(Struct, frozen=True):
    table: str
    game: str
    options: dict[str, Any]
    opened_at: int
    against: Level | None
    players: list[str]
    seat: int | None
    """None while it is only kept for me."""
    begun: bool
    my_turn: bool
    """It waits for me to answer its invitation, to contribute, or to move."""
    deadline: int | None
    """In play time."""
    outcome: Outcome | None
    verdict: Verdict | None
    challenged: list[str]
    """Those who were challenged to it, and have not sat down."""
    tournament: str | None = None
    annulled: bool = False
    listed: bool = False
    room: str | None = None


class MyTables(Struct, frozen=True):
    tables: list[MyTable]
    next_offset: int | None


class TablesQuery(Struct, frozen=True):
    player: str
    offset: int = 0


TABLES_OF = Call("projections.tables_of", TablesQuery, MyTables, callers=["gateway", "lobby"])
EVER_SEATED = Call("projections.ever_seated", list[str], list[str], callers=["lobby"])
"""Those of these players whom any table names."""
IN_PLAY = Call("projections.in_play", Nothing, TablesInPlay, callers=["gateway"])


async def unended_tables(
    ask: Callable[[Call[TablesQuery, MyTables], TablesQuery], Awaitable[MyTables]], player: str
) -> list[MyTable]:
    tables: list[MyTable] = []
    offset: int | None = 0
    while offset is not None and not any(each.outcome for each in tables):  # those that have ended come last
        page = await ask(TABLES_OF, TablesQuery(player, offset))
        tables += page.tables
        offset = page.next_offset
    return [each for each in tables if not each.outcome]
