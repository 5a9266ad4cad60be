"""What a referee is asked."""

from functools import cache
from typing import Any

from msgspec import Raw, Struct

from kahvehane.api.frames import View
from kahvehane.config import installed
from kahvehane.messaging.calls import Call
from kahvehane.table.events import Level
from kahvehane.table.ids import TableId, no_such_table

REFEREE_TIMEOUT = 2
"""For a service whose own caller is waiting."""


class Open(Struct, frozen=True):
    table: str
    host: str
    options: dict[str, Any]
    against: Level | None = None
    invited: tuple[str, ...] = ()
    paired: bool = False
    """Those who are invited have agreed already, and are seated at once."""
    friendly: bool = False
    listed: bool = False
    challenge: bool = False
    places: tuple[int, ...] = ()
    tournament: str = ""
    patient: bool = False
    room: str = ""
    may_be_old: bool = False
    """Its id may be that of a table which ended long ago, so it waits for the archive's index."""


class ViewRequest(Struct, frozen=True):
    table: str
    player: str | None


class SeatRequest(Struct, frozen=True):
    table: str
    player: str
    avoid: tuple[str, ...] = ()
    """The player must not be seated with any of these."""
    place: int | None = None


class OfferRematch(Struct, frozen=True):
    table: str
    player: str
    next_table: str
    replaces: tuple[str, ...] = ()
    """The tables of earlier offers."""


class CommandRequest(Struct, frozen=True):
    """A player's command, still encoded. The gateway vouches for `player` and nothing else."""

    table: str
    player: str | None
    id: str
    command: Raw
    seen_version: int = 0
    """The last that the player's socket was sent. The command is never judged by an earlier one."""
    hears_commits: bool = False
    """The caller takes the command's commit as its answer. If that gets lost, a repeat is answered."""


class BotCommandRequest(Struct, frozen=True):
    table: str
    seat: int
    id: str
    command: Raw


class Tick(Struct, frozen=True):
    table: str
    time: int
    """The clock's reading. The referee's own may be a moment behind."""


class CommandResult(Struct, frozen=True):
    version: int
    changed: bool


def _commit_is_the_answer(request: CommandRequest, result: CommandResult) -> bool:
    return request.hears_commits and result.changed


ANNOUNCE_EVERY = 1


def replicas_subject(game: str) -> str:
    """Each of its referees says its name here, again and again."""
    return f"referees.{game}"


class RefereeCalls:
    """The calls of one ruleset."""

    def __init__(self, game: str) -> None:
        to = f"referee.{game}"
        self.open = Call(f"{to}.open", Open, View, callers=["lobby", "tournaments"])
        self.call_off = Call(f"{to}.call_off", str, CommandResult, callers=["lobby", "tournaments"])
        self.sit = Call(f"{to}.sit", SeatRequest, View, callers=["lobby"])
        self.decline = Call(f"{to}.decline", SeatRequest, View, callers=["gateway"])
        self.withdraw = Call(f"{to}.withdraw", SeatRequest, CommandResult, callers=["lobby", "tournaments"])
        self.stand_up = Call(f"{to}.stand_up", SeatRequest, CommandResult, callers=["lobby"])
        self.offer_rematch = Call(f"{to}.offer_rematch", OfferRematch, CommandResult, callers=["lobby"])
        self.command = Call(
            f"{to}.command",
            CommandRequest,
            CommandResult,
            callers=["gateway", "lobby"],
            skip_reply=_commit_is_the_answer,
        )
        self.bot_command = Call(f"{to}.bot_command", BotCommandRequest, CommandResult, callers=["bots"])
        self.tick = Call(f"{to}.tick", Tick, CommandResult, callers=["clock"])
        self.view = Call(f"{to}.view", ViewRequest, View, callers=["gateway", "lobby"])


@cache
def referee_of(game: str) -> RefereeCalls:
    if game not in installed.game_names():
        raise no_such_table()
    return RefereeCalls(game)


def referee_at(table: str) -> RefereeCalls:
    return referee_of(TableId.parse(table).game)
