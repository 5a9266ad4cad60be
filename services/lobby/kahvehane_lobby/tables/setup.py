"""Turns a player's request into a table's setup and id."""

import secrets
from typing import Any

from kahvehane.api.frames import View
from kahvehane.config import installed
from kahvehane.config.settings import game_settings
from kahvehane.contracts.referee import REFEREE_TIMEOUT, Open, ViewRequest, referee_at
from kahvehane.contracts.tables import NO_SUCH_GAME
from kahvehane.log.shards import shards_of
from kahvehane.messaging.bus import Bus
from kahvehane.table.events import Level, Setup
from kahvehane.table.ids import RANDOM_BYTES, TableId
from kahvehane.table.state import Table


def setup_of(game: str, options: dict[str, Any], against: Level | None = None) -> Setup:
    """Refuses as the referee would, before anything is reserved."""
    if game not in installed.game_names():
        raise NO_SUCH_GAME(f"the games here are: {', '.join(installed.game_names())}")
    rules = installed.game(game)
    return rules.setup(options, game_settings(rules), against)


async def fresh_id(bus: Bus, game: str, kind: str) -> str:
    return str(
        TableId.new(secrets.choice(await shards_of(bus)), game, kind, secrets.token_bytes(RANDOM_BYTES))
    )


async def open_table(bus: Bus, call: Open) -> View:
    return await referee_at(call.table).open.ask(bus, call, REFEREE_TIMEOUT)


async def table_for(bus: Bus, table: str, player: str) -> Table:
    return (await referee_at(table).view.ask(bus, ViewRequest(table, player), REFEREE_TIMEOUT)).table
