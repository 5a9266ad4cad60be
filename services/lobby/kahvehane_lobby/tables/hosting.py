"""Opening tables and seating people. The referee has the last word on every seat."""

from msgspec.structs import replace

from kahvehane.api.frames import View
from kahvehane.api.tables import OpenTable
from kahvehane.bus import Bus
from kahvehane.ids import TableId
from kahvehane.messages import By
from kahvehane.messages.bots import CAN_PLAY
from kahvehane.messages.referee import AtTable, OfferRematch, Open, Sit
from kahvehane.refusal import Refused
from kahvehane.runtime.database import Database
from kahvehane.table.decide import blocked, seat_held
from kahvehane.table.events import Setup
from kahvehane.table.state import Table
from kahvehane_lobby.company.blocks import Blocks
from kahvehane_lobby.people.players import Directory
from kahvehane_lobby.people.sessions import lock_player, no_session, sanctioned
from kahvehane_lobby.tables.wishes import REFEREE_PATIENCE, fresh_id, open_table, referee_at, setup_of
from kahvehane_lobby.tables.withdrawing import withdraw_table

# A row whose table never opened (the lobby died in between, and nobody asked again) soon stops counting.
_WAITING_TABLES = """
    SELECT count(*) FROM hosted
    WHERE host = %s AND waiting AND request <> %s
      AND (seats IS NOT NULL OR created_at > now() - interval '1 minute')
"""
_SHUT_OUT = "SELECT name = '', banned_until > now() FROM players WHERE id = %s"
_RESERVE = """
    INSERT INTO hosted (table_id, request, host, game, listed, invited) VALUES (%s, %s, %s, %s, %s, %s)
    ON CONFLICT (request) DO UPDATE SET request = excluded.request
    RETURNING table_id
"""


class Host:
    def __init__(
        self, database: Database, bus: Bus, directory: Directory, blocks: Blocks, max_open_tables: int
    ) -> None:
        self._database = database
        self._bus = bus
        self._directory = directory
        self._blocks = blocks
        self._max_open_tables = max_open_tables

    async def host(self, call: By[OpenTable]) -> View:
        wish = call.wish
        setup = setup_of(wish.game, wish.options, wish.against)
        listed = wish.listed and not wish.against
        opening = Open("", call.player, wish.options, wish.against, friendly=wish.friendly, listed=listed)
        if wish.challenge is not None:
            if wish.against:
                raise Refused("bad_options", "a table is against the computer or a challenge, and not both")
            rival = await self._rival(call.player, wish.challenge)
            opening = replace(opening, invited=(call.player, rival), challenge=True)
        return await self._open(f"{call.player}/{wish.id}", wish.game, setup, opening)

    async def join(self, call: Sit) -> View:
        sit = replace(call, avoid=tuple(await self._blocks.estranged_from(call.player)))
        return await self._noted(await referee_at(call.table).sit.ask(self._bus, sit, REFEREE_PATIENCE))

    async def rematch(self, call: Sit) -> View:
        """The first to ask opens the next table and the old one says so. The others sit down at it.

        If that table has ended too, played or not, this leads on to the one that follows it.
        """
        old = await self._table(call)
        seat_held(old, call.player)
        if not old.outcome:
            raise Refused("not_ended", "a rematch follows a table that has ended")
        if len(old.seats) < old.setup.seats:
            raise Refused("no_opponent", "this table never filled")
        setup, people = old.setup, tuple(seat.player for seat in old.seats if not seat.computer)
        if not all(each.name for each in await self._directory.named(list(people))):
            raise Refused("no_opponent", "a player of this table has erased their account")
        if await self._blocks.estranged_from(call.player) & set(people):
            raise blocked()
        opening = Open(
            "",
            call.player,
            setup.options,
            against=setup.level if setup.practice else None,
            invited=people,
            friendly=setup.friendly,
            listed=setup.listed,
            challenge=setup.correspondence,  # at a live table the others are there to see it
        )
        game = TableId.parse(old.id).game
        ended = [old]
        while (follows := (await self._open(f"rematch/{ended[-1].id}", game, setup, opening)).table).outcome:
            ended.append(follows)
            opening = replace(opening, challenge=True)  # by now the others may have gone, so they are told
        earlier = (*(each.id for each in ended), *(each.rematch.table for each in ended if each.rematch))
        last_played = next(each for each in reversed(ended) if each.round or each is old)
        for table in {old.id, last_played.id}:
            offer = OfferRematch(table, call.player, follows.id, earlier)
            await referee_at(table).offer_rematch.ask(self._bus, offer, REFEREE_PATIENCE)
        return await self.join(Sit(follows.id, call.player))

    async def _table(self, call: Sit) -> Table:
        asked = AtTable(call.table, call.player)
        return (await referee_at(call.table).view.ask(self._bus, asked, REFEREE_PATIENCE)).table

    async def _rival(self, host: str, name: str) -> str:
        rival = (await self._directory.called(name)).id
        if rival == host:
            raise Refused("yourself", "a player cannot challenge themselves")
        if rival in await self._blocks.estranged_from(host):
            raise blocked()
        return rival

    async def _open(self, request: str, game: str, setup: Setup, opening: Open) -> View:
        """A request opens the same table however often it is made."""
        if setup.practice:
            await CAN_PLAY.ask(self._bus, game, REFEREE_PATIENCE)
        fresh, host, on_offer = (
            await fresh_id(self._bus, game, setup.kind),
            opening.host,
            opening.listed and not opening.invited,
        )
        async with self._database.transaction() as transaction:
            await lock_player(transaction, host)  # so that the count is right
            [(waiting,)] = await transaction.rows(_WAITING_TABLES, host, request)
            [(table,)] = await transaction.rows(
                _RESERVE, fresh, request, host, game, on_offer, list(opening.invited)
            )
            if table == fresh and waiting >= self._max_open_tables:
                raise Refused("too_many_tables", f"a player may have {self._max_open_tables} tables waiting")
        view = await open_table(self._bus, replace(opening, table=table))
        if view.table.phase == "waiting" and (refused := await self._overtaken(opening)):
            await withdraw_table(self._bus, table, host)
            raise refused
        return await self._noted(view)

    async def _overtaken(self, opening: Open) -> Refused | None:
        """A block, ban or erasure closes the host's waiting tables, and can miss one that is just opening."""
        [(is_erased, is_banned)] = await self._database.rows(_SHUT_OUT, opening.host)
        if is_erased:
            return no_session()
        if is_banned:
            return sanctioned("banned")
        if opening.invited and await self._blocks.estranged_from(opening.host) & set(opening.invited):
            return blocked()
        return None

    async def _noted(self, view: View) -> View:
        """A full table stops counting against its host now, and not when the log has been followed so far."""
        if view.table.phase != "waiting":
            await self._database.rows("UPDATE hosted SET waiting = false WHERE table_id = %s", view.table.id)
        return view
