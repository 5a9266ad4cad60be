"""Following one player's friends, for a news socket. Only a change of friends costs a call to the lobby."""

from collections.abc import Callable

from kahvehane.api.frames import FriendsChanged
from kahvehane.contracts.friends import FRIENDS
from kahvehane_gateway.http.context import RequestContext


class FriendWatch:
    """Calls `wake` whenever a new frame is due."""

    def __init__(self, context: RequestContext, wake: Callable[[], None]) -> None:
        self._context = context
        self._presence = context.app.presence
        self._wake = wake
        self._friends: set[str] = set()
        self._changes = 1
        self._fetched_after = 0

    def friends_changed(self) -> None:
        self._changes += 1
        self._wake()

    async def frame(self) -> FriendsChanged:
        if (changes := self._changes) != self._fetched_after:
            listed = await self._context.ask(FRIENDS, self._context.me.id)
            self.close()
            self._friends = {friend.player.id for friend in listed.friends.friends} - listed.hidden
            self._presence.watch(self._friends, self._wake)
            self._fetched_after = changes
        online = self._presence.among(self._friends)
        tables = {player: playing.table if playing else None for player, playing in online.items()}
        return FriendsChanged(tables, sorted(player for player in online if online[player]))

    def close(self) -> None:
        self._presence.unwatch(self._friends, self._wake)
        self._friends = set()
