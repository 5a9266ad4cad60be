"""One NATS subscription for each table, which forwards its commits to all of that table's sockets."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from msgspec import json
from nats.aio.msg import Msg
from nats.errors import ConnectionClosedError
from prometheus_client import Gauge

from kahvehane.api.frames import PlayerChanged, Said
from kahvehane.contracts.accounts import Player
from kahvehane.contracts.referee import ViewRequest, referee_of
from kahvehane.log.commit import NewerFormat, read_commit
from kahvehane.log.snapshot import UnreadableSnapshot
from kahvehane.log.streams import LEADER_ELECTED, chat_subject, commits_of, live
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane.refusal import Refused
from kahvehane.table.ids import TableId
from kahvehane.telemetry.metrics import registry_of
from kahvehane_gateway.sockets.sender import EncodedCommit, SocketSender

QUIET_FOR = 15
_CHECKS_AT_ONCE = 50
_CHANGED_PLAYERS = "players"

SOCKETS = Gauge("kahvehane_sockets", "Open sockets", registry=registry_of("gateway"))


async def announce_changed_player(bus: Bus, player: Player) -> None:
    """Every gateway passes it on to the sockets of the tables at which this player sits."""
    await bus.publish(_CHANGED_PLAYERS, json.encode(player))


class _TableSubscription:
    """One table's subscription and its sockets."""

    def __init__(self, bus: Bus, table: TableId) -> None:
        self.senders: set[SocketSender] = set()
        self.sure_at = time.monotonic()
        self.subscriptions = asyncio.gather(
            bus.connection.listen(live(commits_of(table)), self._forward_commit),
            bus.connection.listen(live(chat_subject(str(table))), self._announce_chat),
        )

    async def close(self) -> None:
        for subscription in await self.subscriptions:
            with suppress(ConnectionClosedError):  # a socket can outlast NATS when the gateway stops
                await subscription.unsubscribe()
        del self.subscriptions  # they refer to this object, and a cycle would wait for a full collection

    def resynchronise(self) -> None:
        for sender in self.senders:
            sender.resynchronise()

    def _announce_chat(self, _line: Msg) -> None:
        """Each listener fetches it, since what they hear depends on whom they have blocked."""
        for sender in self.senders:
            sender.send_frame(Said())

    def _forward_commit(self, message: Msg) -> None:
        self.sure_at = time.monotonic()
        try:
            commit = EncodedCommit(read_commit(message.data))
        except (NewerFormat, UnreadableSnapshot):  # an upgraded referee can still show the table
            self.resynchronise()
            return
        for sender in self.senders:
            sender.hear(commit)


class TableSubscriptions:
    """The subscriptions of all tables that have a socket here."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._subscriptions: dict[TableId, _TableSubscription] = {}
        self._elected_at = 0.0
        bus.on_gap.append(self._resynchronise)  # live commits are never sent twice

    async def watch_elections(self) -> None:
        async def note(_advisory: Msg) -> None:
            self._elected_at = time.monotonic()

        await self._bus.connection.subscribe(LEADER_ELECTED, cb=note)

    async def watch_players(self) -> None:
        async def forward(message: Msg) -> None:
            player = json.decode(message.data, type=Player)
            for subscription in self._subscriptions.values():
                for sender in subscription.senders:
                    if player.id in sender.players:
                        sender.send_frame(PlayerChanged(player))

        await self._bus.connection.subscribe(_CHANGED_PLAYERS, cb=forward)

    @asynccontextmanager
    async def subscribed(self, table: TableId, sender: SocketSender) -> AsyncIterator[None]:
        """Inside, every new commit reaches `sender`. So a view asked for now leaves no gap."""
        subscription = self._subscriptions[table] = self._subscriptions.get(table) or _TableSubscription(
            self._bus, table
        )
        subscription.senders.add(sender)
        SOCKETS.inc()
        try:
            await asyncio.shield(subscription.subscriptions)
            yield
        finally:
            SOCKETS.dec()
            subscription.senders.remove(sender)
            if not subscription.senders:
                del self._subscriptions[table]
                await subscription.close()

    async def check_quiet_tables(self) -> None:
        """NATS can lose a live commit as its leader changes, and tell nobody. The next commit would show the
        gap, but the player who never saw this one is the one who has to make it."""
        doubted = max(self._elected_at, time.monotonic() - QUIET_FOR)
        quiet = [each for each in self._subscriptions.items() if each[1].sure_at < doubted]
        for first in range(0, len(quiet), _CHECKS_AT_ONCE):
            await asyncio.gather(*(self._check(*each) for each in quiet[first : first + _CHECKS_AT_ONCE]))

    async def _check(self, table: TableId, subscription: _TableSubscription) -> None:
        with suppress(Unavailable, Refused):
            asked = time.monotonic()
            view = await referee_of(table.game).view.ask(self._bus, ViewRequest(str(table), None), max_wait=1)
            subscription.sure_at = asked
            for sender in subscription.senders:
                sender.catch_up_to(view.version)

    def _resynchronise(self) -> None:
        for subscription in self._subscriptions.values():
            subscription.resynchronise()
