"""Opening tables and seating people. The referee has the last word on every seat."""

import secrets

from kahvehane import installed
from kahvehane.api.frames import View
from kahvehane.bus import Bus
from kahvehane.ids import RANDOM_BYTES, TableId
from kahvehane.log.streams import SHARDS
from kahvehane.messages import CAN_PLAY, AtTable, Hosting, OfferRematch, Open, Sit, referee_of
from kahvehane.refusal import Refused
from kahvehane.runtime.database import Database
from kahvehane.table.decide import seat_held
from kahvehane.table.events import Level

_REFEREE_PATIENCE = 2

# A row whose table never opened (the lobby died in between, and nobody asked again) soon stops counting.
_WAITING_TABLES = """
    SELECT count(*) FROM hosted
    WHERE host = %s AND waiting AND request <> %s
      AND (seats IS NOT NULL OR created_at > now() - interval '1 minute')
"""
_RESERVE = """
    INSERT INTO hosted (table_id, request, host, game, listed) VALUES (%s, %s, %s, %s, %s)
    ON CONFLICT (request) DO UPDATE SET request = excluded.request
    RETURNING table_id
"""


class Host:
    def __init__(self, database: Database, bus: Bus, max_open_tables: int) -> None:
        self._database = database
        self._bus = bus
        self._max_open_tables = max_open_tables

    async def host(self, call: Hosting) -> View:
        wish = call.request
        if wish.game not in installed.game_names():
            raise Refused("no_such_game", f"the games here are: {', '.join(installed.game_names())}")
        table = await self._reserve(
            f"{call.player}/{wish.id}", call.player, wish.game, wish.against, wish.listed
        )
        try:
            return await self._open(Open(table, call.player, wish.options, wish.against))
        except Refused:
            await self._database.rows("DELETE FROM hosted WHERE table_id = %s AND seats IS NULL", table)
            raise

    async def join(self, call: Sit) -> View:
        return await referee_of(TableId.parse(call.table).game).sit.ask(self._bus, call, _REFEREE_PATIENCE)

    async def rematch(self, call: Sit) -> View:
        """The first to ask opens the next table and the old one says so. The others sit down at it."""
        game = TableId.parse(call.table).game
        referee = referee_of(game)
        old = (await referee.view.ask(self._bus, AtTable(call.table, call.player), _REFEREE_PATIENCE)).table
        seat_held(old, call.player)
        if not old.outcome:
            raise Refused("not_ended", "a rematch follows a table that has ended")
        if len(old.seats) < old.setup.seats:
            raise Refused("no_opponent", "this table never filled")
        against = old.setup.level if old.setup.practice else None
        people = tuple(seat.player for seat in old.seats if not seat.computer)
        follows = old
        while True:
            table = await self._reserve(f"rematch/{follows.id}", call.player, game, against, listed=False)
            follows = (await self._open(Open(table, call.player, old.setup.options, against, people))).table
            if follows.round or not follows.outcome:  # else it closed unplayed, and another takes its place
                break
        await referee.offer_rematch.ask(
            self._bus, OfferRematch(old.id, call.player, table), _REFEREE_PATIENCE
        )
        return await self.join(Sit(table, call.player))

    async def _open(self, call: Open) -> View:
        return await referee_of(TableId.parse(call.table).game).open.ask(self._bus, call, _REFEREE_PATIENCE)

    async def _reserve(self, request: str, host: str, game: str, against: Level | None, listed: bool) -> str:
        """The id of the table that this request opens: the same however often it is made."""
        if against:
            await CAN_PLAY.ask(self._bus, game, _REFEREE_PATIENCE)
        kind = "practice" if against else "live"
        fresh = str(TableId.new(secrets.choice(SHARDS), game, kind, secrets.token_bytes(RANDOM_BYTES)))
        async with self._database.transaction() as connection:
            # One host's requests take turns, on any number of replicas, so that the count is right.
            await connection.execute("SELECT FROM players WHERE id = %s FOR NO KEY UPDATE", [host])
            [(waiting,)] = await (await connection.execute(_WAITING_TABLES, [host, request])).fetchall()
            [(table,)] = await (
                await connection.execute(_RESERVE, [fresh, request, host, game, listed])
            ).fetchall()
            if table == fresh and waiting >= self._max_open_tables:
                raise Refused("too_many_tables", f"a player may have {self._max_open_tables} tables waiting")
        return str(table)
