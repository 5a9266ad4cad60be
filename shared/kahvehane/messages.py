"""Every call that one service makes to another. None of this is public."""

from functools import cache
from typing import Any

from msgspec import Raw, Struct

from kahvehane import installed
from kahvehane.api.frames import View
from kahvehane.api.players import Player
from kahvehane.api.reviews import Hint, ReviewProgress
from kahvehane.api.tables import MyTables, OpenTable, OpenTables
from kahvehane.calls import Call
from kahvehane.ids import no_such_table
from kahvehane.paging import Page, Part
from kahvehane.table.events import Level


class Nothing(Struct, frozen=True):
    pass


# Referees


class Open(Struct, frozen=True):
    table: str
    host: str
    options: dict[str, Any]
    against: Level | None = None
    invited: tuple[str, ...] = ()


class AtTable(Struct, frozen=True):
    table: str
    player: str | None


class Sit(Struct, frozen=True):
    table: str
    player: str


class OfferRematch(Struct, frozen=True):
    table: str
    player: str
    next_table: str


class Order(Struct, frozen=True):
    """A player's command, still encoded. The gateway vouches for `player` and nothing else."""

    table: str
    player: str | None
    id: str
    command: Raw


class BotOrder(Struct, frozen=True):
    table: str
    seat: int
    id: str
    command: Raw


class Tick(Struct, frozen=True):
    table: str
    time: int
    """The clock's reading. The referee's own may be a moment behind."""


class Done(Struct, frozen=True):
    version: int
    changed: bool


class RefereeCalls:
    def __init__(self, game: str) -> None:
        self.open = Call(f"referee.{game}.open", Open, View)
        self.sit = Call(f"referee.{game}.sit", Sit, View)
        self.offer_rematch = Call(f"referee.{game}.offer_rematch", OfferRematch, Done)
        self.order = Call(f"referee.{game}.order", Order, Done)
        self.bot_order = Call(f"referee.{game}.bot_order", BotOrder, Done)
        self.tick = Call(f"referee.{game}.tick", Tick, Done)
        self.view = Call(f"referee.{game}.view", AtTable, View)


@cache
def referee_of(game: str) -> RefereeCalls:
    if game not in installed.game_names():
        raise no_such_table()
    return RefereeCalls(game)


# Bots

YOUR_TURN = Call("bots.your_turn", View, Nothing)
"""A seat's view is all that a bot is ever given."""
CAN_PLAY = Call("bots.can_play", str, Nothing)
"""Refused, with the reason, if the computer cannot play this game."""
HINT = Call("bots.hint", View, Hint)
ASK_FOR_REVIEW = Call("bots.ask_for_review", str, ReviewProgress)
REVIEW = Call("bots.review", Part, Page)


# Dice


class Commitment(Struct, frozen=True):
    commitment: str
    key: str


class Draw(Struct, frozen=True):
    table: str
    key: str
    contributions: list[str]
    label: str
    bounds: tuple[int, ...]


COMMIT_TO_SEED = Call("dice.commit", str, Commitment)
DRAW = Call("dice.draw", Draw, list[int])
REVEAL = Call("dice.reveal", str, str)


# Lobby


class Enter(Struct, frozen=True):
    token: str
    name: str


class Hosting(Struct, frozen=True):
    player: str
    request: OpenTable


ENTER = Call("lobby.enter", Enter, Player)
RENAME = Call("lobby.rename", Player, Player)
WHO_HOLDS = Call("lobby.who_holds", str, Player)
PLAYERS = Call("lobby.players", list[str], list[Player])
HOST = Call("lobby.host", Hosting, View)
JOIN = Call("lobby.join", Sit, View)
REMATCH = Call("lobby.rematch", Sit, View)
OPEN_TABLES = Call("lobby.open_tables", Nothing, OpenTables)


# Projections


class TablesOf(Struct, frozen=True):
    player: str
    offset: int = 0


TABLES_OF = Call("projections.tables_of", TablesOf, MyTables)
RECORD = Call("projections.record", Part, Page)


@cache
def probe_of(service: str) -> Call[Nothing, Nothing]:
    """Answered only while the service, and whatever it needs for play, works."""
    return Call(f"probe.{service}", Nothing, Nothing)
