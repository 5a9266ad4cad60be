"""Calls that a referee answers."""

from functools import cache
from typing import Any

from msgspec import Raw, Struct

from kahvehane import installed
from kahvehane.api.frames import View
from kahvehane.calls import Call
from kahvehane.ids import no_such_table
from kahvehane.table.events import Level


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
        self.open = Call(f"referee.{game}.open", Open, View)
        # A referee from before tournaments does not answer these two.
        self.open_match = Call(f"referee.{game}.open_match", Open, View)
        self.call_off = Call(f"referee.{game}.call_off", str, CommandResult)
        self.sit = Call(f"referee.{game}.sit", SeatRequest, View)
        self.decline = Call(f"referee.{game}.decline", SeatRequest, View)
        self.withdraw = Call(f"referee.{game}.withdraw", SeatRequest, CommandResult)
        self.offer_rematch = Call(f"referee.{game}.offer_rematch", OfferRematch, CommandResult)
        self.command = Call(f"referee.{game}.order", CommandRequest, CommandResult, _commit_is_the_answer)
        self.bot_command = Call(f"referee.{game}.bot_order", BotCommandRequest, CommandResult)
        self.tick = Call(f"referee.{game}.tick", Tick, CommandResult)
        self.view = Call(f"referee.{game}.view", ViewRequest, View)


@cache
def referee_of(game: str) -> RefereeCalls:
    if game not in installed.game_names():
        raise no_such_table()
    return RefereeCalls(game)
