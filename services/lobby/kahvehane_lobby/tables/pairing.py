"""Quick pairing. A seeker asks about once a second, so one who has gone is simply no longer seen."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import asdict
from psycopg.types.json import Jsonb

from kahvehane.contracts import Nothing, PlayerRequest, tables
from kahvehane.contracts.referee import REFEREE_TIMEOUT, Open, SeatRequest, referee_at
from kahvehane.contracts.rewards import RATING
from kahvehane.contracts.tables import Seek, Seeking
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.news import EVERYONE, announce
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database, Transaction
from kahvehane.table.events import Setup
from kahvehane_lobby.accounts.sessions import lock_player
from kahvehane_lobby.tables.lookouts import tell_lookouts
from kahvehane_lobby.tables.setup import fresh_id, open_table, setup_of, table_for

FIRST_REACH = 100
REACH_A_SECOND = 25

_BEGIN = """
    INSERT INTO seeks (player, request, game, options, rating, with_bots, meanwhile)
    VALUES (%(player)s, %(id)s, %(game)s, %(options)s, %(rating)s, %(with_bots)s, %(meanwhile)s)
    ON CONFLICT (player) DO UPDATE SET
        request = excluded.request, game = excluded.game, options = excluded.options,
        rating = excluded.rating, since = now(), seen_at = now(), table_id = NULL, party = NULL,
        with_bots = excluded.with_bots, meanwhile = excluded.meanwhile,
        replaced = (seeks.request || seeks.replaced)[:100]
    WHERE seeks.request <> excluded.request AND excluded.request <> ALL(seeks.replaced) RETURNING 1
"""
# A stopped search keeps its row, so that a late copy of its request cannot start it again.
_STOP = """
    UPDATE seeks SET request = '', replaced = (request || replaced)[:100],
        seen_at = now() - interval '1 minute'
    WHERE player = %s AND table_id IS NULL
"""
_RULE_OUT = """
    INSERT INTO seeks (player, request, game, options, rating, replaced)
    VALUES (%s, '', '', '{}', 0, ARRAY[%s])
    ON CONFLICT (player) DO UPDATE SET replaced = (excluded.replaced || seeks.replaced)[:100]
    WHERE NOT excluded.replaced <@ seeks.replaced
"""
_CURRENT = "SELECT request, table_id, game, options, party FROM seeks WHERE player = %s FOR UPDATE"
_STILL_HERE = """
    UPDATE seeks SET seen_at = now() WHERE player = %s AND request = %s AND game = %s
    RETURNING options, extract(epoch FROM now() - since)::float, table_id, party
"""
_SEEKERS = """
    SELECT player, rating, extract(epoch FROM now() - since)::float AS waited,
           ARRAY(SELECT blocked FROM blocks WHERE blocks.player = seeks.player) AS blocked,
           extract(epoch FROM now() - seen_at)::float AS unseen, bot_since IS NOT NULL AS is_bot, with_bots
    FROM seeks JOIN players ON id = player
    WHERE game = %s AND options = %s AND table_id IS NULL AND seen_at > now() - interval '4 seconds'
      AND (banned_until < now() OR player = %s)
    ORDER BY since FOR UPDATE OF seeks
"""


class Seeker(NamedTuple):
    player: str
    rating: int
    waited: float
    blocked: list[str]
    unseen: float = 0
    """Seconds since they last asked."""
    is_bot: bool = False
    with_bots: bool = False

    def accepts(self, other: "Seeker") -> bool:
        return other.player not in self.blocked and (self.is_bot or self.with_bots or not other.is_bot)


def suits(one: Seeker, other: Seeker) -> bool:
    reach = FIRST_REACH + REACH_A_SECOND * max(one.waited, other.waited)
    are_willing = one.accepts(other) and other.accepts(one)
    # Each must have asked since the other came, or they may have closed the tab before that.
    both_here = one.unseen <= other.waited and other.unseen <= one.waited
    return both_here and are_willing and abs(one.rating - other.rating) <= reach


def party_for(me: Seeker, others: Iterable[Seeker], seats: int) -> list[Seeker]:
    """The nearest in rating who all suit one another. It may be short."""
    party = [me]
    for other in sorted(others, key=lambda other: abs(other.rating - me.rating)):
        if len(party) < seats and all(other.player != each.player and suits(other, each) for each in party):
            party.append(other)
    return party


class Pairing:
    """Handlers for seeking a game."""

    def __init__(self, database: Database, bus: Bus, computer_after: float) -> None:
        self._database = database
        self._bus = bus
        self._computer_after = computer_after

    @handles(tables.SEEK)
    async def seek(self, call: PlayerRequest[Seek]) -> Seeking:
        me = call.player
        body = call.body
        setup = setup_of(body.game, body.options)
        if setup.correspondence:
            raise tables.BAD_OPTIONS("pairing is for live tables; list a correspondence table instead")
        if not await self._database.rows(
            "SELECT 1 FROM seeks WHERE player = %s AND request = %s", me, body.id
        ):
            await self._begin(me, body, setup)
        async with self._database.transaction() as transaction:
            await transaction.advisory_lock(f"pairing for {body.game}")
            found = await transaction.rows(_STILL_HERE, me, body.id, body.game)
            if not found or found[0][0] != setup.options:
                raise tables.SEEK_REPLACED()
            [(_, waited, table, party)] = found
            if not table:
                table, party = await self._pair(transaction, me, body, setup)
        if table:
            await self._seat(table, party, setup)
        return Seeking(table, nobody_came=not table and waited >= self._computer_after)

    @handles(tables.STOP_SEEKING)
    async def stop(self, player: str) -> Seeking:
        return await self._stop(player, seek_id=None)

    @handles(tables.CANCEL_SEEK)
    async def cancel(self, call: PlayerRequest[str]) -> Seeking:
        return await self._stop(call.player, call.body)

    @handles(tables.LEAVE_PRACTICE)
    async def leave_practice(self, call: SeatRequest) -> Nothing:
        query = "SELECT 1 FROM seeks WHERE player = %s AND meanwhile = %s AND table_id IS NOT NULL"
        if not await self._database.rows(query, call.player, call.table):
            raise tables.NOT_PAIRED()
        await referee_at(call.table).call_off.ask(self._bus, call.table, REFEREE_TIMEOUT)
        return Nothing()

    async def _begin(self, player: str, seek: Seek, setup: Setup) -> None:
        if seek.meanwhile is not None:
            practice = await table_for(self._bus, seek.meanwhile, player)
            if not practice.setup.practice or practice.seat_of(player) is None:
                raise tables.BAD_OPTIONS("`meanwhile` must be a table of yours against the computer")
        rating = await RATING.ask(self._bus, PlayerRequest(player, seek.game))
        row = asdict(seek) | {"player": player, "options": Jsonb(setup.options), "rating": rating}
        async with self._database.transaction() as transaction:
            await lock_player(transaction, player)
            if await transaction.rows(_BEGIN, **row):
                await tell_lookouts(transaction, seek.game, player)
        await announce(self._bus, EVERYONE, "open_tables")

    async def _stop(self, player: str, seek_id: str | None) -> Seeking:
        """If it is too late, this says where the others are waiting, as often as it is asked."""
        async with self._database.transaction() as transaction:
            await lock_player(transaction, player)
            found = await transaction.rows(_CURRENT, player)
            if seek_id and not (found and found[0][0] == seek_id):
                await transaction.rows(_RULE_OUT, player, seek_id)
                return Seeking(None)
            if not (found and found[0][0]):
                return Seeking(None)
            await transaction.rows(_STOP, player)
        [(_, table, game, options, party)] = found
        if table:
            await self._seat(table, party, setup_of(game, options))
        else:
            await announce(self._bus, EVERYONE, "open_tables")
        return Seeking(table)

    async def _pair(
        self, transaction: Transaction, player: str, seek: Seek, setup: Setup
    ) -> tuple[str | None, list[str]]:
        game = seek.game
        seekers = await transaction.objects(Seeker, _SEEKERS, game, Jsonb(setup.options), player)
        me = next(each for each in seekers if each.player == player)
        party = [each.player for each in party_for(me, seekers, setup.seats)]
        may_add_computers = (
            setup.level and me.waited >= self._computer_after and (len(party) > 1 or not seek.meanwhile)
        )
        if len(party) < setup.seats and not may_add_computers:
            return None, []
        table = await fresh_id(self._bus, game, "live" if len(party) > 1 else "practice")
        await transaction.rows(
            "UPDATE seeks SET table_id = %s, party = %s WHERE player = ANY(%s)", table, party, party
        )
        return table, party

    async def _seat(self, table: str, party: list[str], setup: Setup) -> None:
        """Whichever of the party asks first opens the table, for all of them."""
        among_people = len(party) > 1
        against = None if among_people else setup.level
        await open_table(
            self._bus,
            Open(table, party[0], setup.options, against, tuple(party), paired=True, listed=among_people),
        )
