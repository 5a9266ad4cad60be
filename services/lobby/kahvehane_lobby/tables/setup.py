"""Turns a player's request into a table's setup and id."""

import secrets
from typing import Any

from kahvehane import installed
from kahvehane.api.frames import View
from kahvehane.bus import Bus
from kahvehane.ids import RANDOM_BYTES, TableId
from kahvehane.log.shards import shards_of
from kahvehane.messages.referee import Open, RefereeCalls, referee_of
from kahvehane.refusal import Refused
from kahvehane.runtime.settings import game_settings
from kahvehane.table.events import Level, Setup

REFEREE_TIMEOUT = 2


def setup_of(game: str, options: dict[str, Any], against: Level | None = None) -> Setup:
    """Refuses as the referee would, before anything is reserved."""
    if game not in installed.game_names():
        raise Refused("no_such_game", f"the games here are: {', '.join(installed.game_names())}")
    rules = installed.game(game)
    return rules.setup(options, game_settings(rules), against)


async def fresh_id(bus: Bus, game: str, kind: str) -> str:
    return str(
        TableId.new(secrets.choice(await shards_of(bus)), game, kind, secrets.token_bytes(RANDOM_BYTES))
    )


def referee_at(table: str) -> RefereeCalls:
    return referee_of(TableId.parse(table).game)


async def open_table(bus: Bus, call: Open) -> View:
    return await referee_at(call.table).open.ask(bus, call, REFEREE_TIMEOUT)
