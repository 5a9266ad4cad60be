"""Opening tables and seating people. The referee has the last word on every seat."""

from msgspec.structs import replace

from kahvehane.api.frames import View
from kahvehane.config.settings import Settings
from kahvehane.contracts import PlayerRequest, tables
from kahvehane.contracts.accounts import YOURSELF
from kahvehane.contracts.clubs import MEMBERS_ONLY
from kahvehane.contracts.computer import CAN_PLAY
from kahvehane.contracts.referee import REFEREE_TIMEOUT, Open, SeatRequest, referee_at
from kahvehane.contracts.tables import OpenTable
from kahvehane.log.playtime import wall_time
from kahvehane.messaging.bus import Bus
from kahvehane.refusal import Refused
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database, Transaction
from kahvehane.table.decide import blocked
from kahvehane.table.events import Setup
from kahvehane.table.ids import TableId
from kahvehane_lobby.accounts.players import PlayerDirectory
from kahvehane_lobby.accounts.sessions import lock_player, no_session, sanctioned
from kahvehane_lobby.clubs.roles import require_member, role_in
from kahvehane_lobby.departures.withdrawing import withdraw_table
from kahvehane_lobby.friends.blocks import blocked_either_way
from kahvehane_lobby.friends.friendships import require_accepts_challenge
from kahvehane_lobby.tables.lookouts import tell_lookouts
from kahvehane_lobby.tables.setup import fresh_id, open_table, setup_of
from kahvehane_lobby.tables.states import saved_state

# Every table stays in the log for good. A table against the computer is full from the start.
_UNPLAYED_TABLES = """
    SELECT count(*) FROM table_requests LEFT JOIN table_states USING (table_id)
    WHERE host = %s AND request <> %s AND created_at > now() - interval '1 hour' AND is_played_out IS NOT true
      AND (NOT is_waiting OR table_id LIKE '%%-practice-%%')
"""
# A request whose table never opened (the lobby died in between, and nobody asked again) soon stops counting.
_WAITING_TABLES = """
    SELECT count(*) FROM table_requests LEFT JOIN table_states USING (table_id)
    WHERE host = %s AND request <> %s AND coalesce(is_waiting, created_at > now() - interval '1 minute')
"""
# Whoever gives a bot a private table's link, or challenges it, has asked for it.
_WHO_MAY_SIT = """
    SELECT club, guest.bot_since IS NOT NULL AND hosts.bot_since IS NULL
                 AND (listed OR (club IS NOT NULL AND table_requests.invited = '{}'))
    FROM table_requests LEFT JOIN table_states USING (table_id)
    JOIN players AS hosts ON hosts.id = host JOIN players AS guest ON guest.id = %s
    WHERE table_id = %s AND is_waiting IS NOT false
"""
_SHUT_OUT = "SELECT name = '', banned_until > now() FROM players WHERE id = %s"
_RESERVE = """
    INSERT INTO table_requests (table_id, request, host, game, listed, invited, follows_play, club)
    VALUES (%(table)s, %(request)s, %(host)s, %(game)s, %(listed)s, %(invited)s, %(follows_play)s, %(club)s)
    ON CONFLICT (request) DO UPDATE SET request = excluded.request
    RETURNING table_id
"""


class TableHost:
    """Handlers for opening and joining tables."""

    def __init__(self, database: Database, bus: Bus, settings: Settings) -> None:
        self._database = database
        self._bus = bus
        self._directory = PlayerDirectory(database)
        self._max_waiting = settings.max_open_tables
        self._max_unplayed = settings.max_unplayed_tables

    @handles(tables.HOST)
    async def host(self, call: PlayerRequest[OpenTable]) -> View:
        body = call.body
        setup = setup_of(body.game, body.options, body.against)
        listed = body.listed and not (body.against or body.club)
        opening = Open("", call.player, body.options, body.against, friendly=body.friendly, listed=listed)
        if names := [*([] if body.challenge is None else [body.challenge]), *body.invite]:
            if body.against:
                raise tables.BAD_OPTIONS("a table is against the computer or a challenge, and not both")
            if len(names) >= setup.seats:
                raise tables.BAD_OPTIONS(f"this table has room for {setup.seats - 1} besides you")
            rivals = dict.fromkeys([await self._rival(call.player, name) for name in names])
            opening = replace(opening, invited=(call.player, *rivals), challenge=True)
        is_private = not (listed or (body.club and not names))
        opening = replace(opening, patient=is_private and setup.kind == "live")
        return await self.open_once(f"{call.player}/{body.id}", body.game, setup, opening, club=body.club)

    @handles(tables.JOIN)
    async def join(self, call: SeatRequest) -> View:
        for club, is_unasked_bot in await self._database.rows(_WHO_MAY_SIT, call.player, call.table):
            if club is not None:
                await require_member(self._database, club, call.player)
            if is_unasked_bot:
                raise tables.NO_BOTS()
        sit = replace(call, avoid=tuple(await blocked_either_way(self._database, call.player)))
        return await self.noted(await referee_at(call.table).sit.ask(self._bus, sit, REFEREE_TIMEOUT))

    async def _rival(self, host: str, name: str) -> str:
        rival = await self._directory.called(name)
        if rival.id == host:
            raise YOURSELF("a player cannot challenge themselves")
        if rival.id in await blocked_either_way(self._database, host):
            raise blocked()
        await require_accepts_challenge(self._database, rival, host)
        return rival.id

    async def open_once(
        self,
        request: str,
        game: str,
        setup: Setup,
        opening: Open,
        follows_play: bool = False,
        club: str | None = None,
    ) -> View:
        """A request opens the same table however often it is made."""
        if club is not None:
            for player in opening.invited or [opening.host]:
                await require_member(self._database, club, player)
        if setup.practice:
            await CAN_PLAY.ask(self._bus, game, REFEREE_TIMEOUT)
        opening = replace(opening, table=await fresh_id(self._bus, game, setup.kind))
        host = opening.host
        async with self._database.transaction() as transaction:
            await lock_player(transaction, host)
            table = await self.reserve(transaction, request, opening, follows_play, club)
        view = await open_table(self._bus, replace(opening, table=table, may_be_old=table != opening.table))
        if view.table.phase == "waiting" and (refused := await self._overtaken(opening, club)):
            await withdraw_table(self._bus, table, host)
            raise refused
        return await self.noted(view)

    async def reserve(
        self,
        transaction: Transaction,
        request: str,
        opening: Open,
        follows_play: bool = False,
        club: str | None = None,
    ) -> str:
        """Returns the request's table, which is `opening`'s unless it has one. The caller locks the host."""
        fresh = TableId.parse(opening.table)
        is_on_offer = opening.listed and not opening.invited
        [table] = await transaction.column(
            _RESERVE,
            table=opening.table,
            request=request,
            host=opening.host,
            game=fresh.game,
            listed=is_on_offer,
            invited=list(opening.invited),
            follows_play=follows_play,
            club=club,
        )
        if table == opening.table:
            await self._require_within_limits(transaction, opening.host, request)
            if club and fresh.kind != "practice":
                await transaction.rows("INSERT INTO club_tables VALUES (%s, %s)", table, club)
            if is_on_offer and fresh.kind == "live":
                await tell_lookouts(transaction, fresh.game, opening.host)
        return str(table)

    async def _require_within_limits(self, transaction: Transaction, host: str, request: str) -> None:
        [waiting] = await transaction.column(_WAITING_TABLES, host, request)
        if waiting >= self._max_waiting:
            raise tables.TOO_MANY_TABLES(f"a player may have {self._max_waiting} tables waiting")
        [unplayed] = await transaction.column(_UNPLAYED_TABLES, host, request)
        if unplayed >= self._max_unplayed:
            limit = f"{self._max_unplayed} tables in an hour, besides those that are played to the end"
            raise tables.TOO_MANY_NEW_TABLES(f"a player may open {limit}")

    async def _overtaken(self, opening: Open, club: str | None) -> Refused | None:
        """A block or a lost standing closes the host's waiting tables, but can miss one that is opening."""
        [(is_erased, is_banned)] = await self._database.rows(_SHUT_OUT, opening.host)
        if is_erased:
            return no_session()
        if is_banned:
            return sanctioned("banned")
        if opening.invited and await blocked_either_way(self._database, opening.host) & set(opening.invited):
            return blocked()
        if club and await role_in(self._database, club, opening.host) not in ("admin", "member"):
            return MEMBERS_ONLY()
        return None

    async def noted(self, view: View) -> View:
        """A full table stops counting against its host now, and not when the log has been followed so far."""
        if view.table.phase != "waiting":
            await self._database.write(saved_state(view.table, view.version, wall_time()))
        return view
