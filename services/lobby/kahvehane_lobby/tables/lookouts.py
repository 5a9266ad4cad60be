"""Telling a player, once, that somebody has come to play their game."""

from kahvehane.config.lifetimes import LOOKOUT
from kahvehane.contracts import Nothing, PlayerRequest
from kahvehane.contracts.tables import LOOK_OUT, SOMEBODY_CAME, Lookout
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database, Transaction
from kahvehane.runtime.outbox import queue_notices, told_again
from kahvehane_lobby.accounts.sessions import lock_player
from kahvehane_lobby.tables.setup import setup_of

TOLD_AT_ONCE = 20

_ASK = "INSERT INTO lookouts VALUES (%s, %s) ON CONFLICT (player, game) DO UPDATE SET at = now()"
_TAKE = f"""
    DELETE FROM lookouts WHERE game = %(game)s AND player IN (
        SELECT player FROM lookouts AS asking
        WHERE game = %(game)s AND player <> %(newcomer)s AND at > now() - %(age)s
          AND NOT EXISTS (SELECT FROM players WHERE id = %(newcomer)s AND bot_since IS NOT NULL)
          AND NOT EXISTS (SELECT FROM blocks WHERE (player, blocked)
                          IN ((asking.player, %(newcomer)s), (%(newcomer)s, asking.player)))
        ORDER BY at LIMIT {TOLD_AT_ONCE} FOR UPDATE SKIP LOCKED
    ) RETURNING player
"""


async def tell_lookouts(transaction: Transaction, game: str, newcomer: str) -> None:
    """Of somebody who has begun a search, or listed a live table."""
    for player in await transaction.column(_TAKE, game=game, newcomer=newcomer, age=LOOKOUT):
        notice = told_again(SOMEBODY_CAME.to(player, newcomer, [newcomer]))
        await transaction.write(queue_notices(f"somebody_came/{player}", [notice]))


class Lookouts:
    """The handler for "tell me when somebody comes"."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @handles(LOOK_OUT)
    async def look_out(self, call: PlayerRequest[Lookout]) -> Nothing:
        setup_of(call.body.game, {})  # refuses a game that is not played here
        async with self._database.transaction() as transaction:
            await lock_player(transaction, call.player)
            await transaction.rows(_ASK, call.player, call.body.game)
        return Nothing()
