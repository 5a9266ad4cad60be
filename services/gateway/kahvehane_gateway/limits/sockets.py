"""How many sockets each player, each table's spectators and each address's strangers have open."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from kahvehane.config.settings import Settings
from kahvehane.contracts.http import TOO_MANY_SOCKETS, TOO_MANY_SPECTATORS


class SocketUse(NamedTuple):
    player: str | None
    address: str
    table: str | None = None
    """None for a news socket."""
    is_seated: bool = False


class SocketCounts:
    """Counts open sockets, and refuses one past a limit."""

    def __init__(self, settings: Settings) -> None:
        self._max_for_a_player = settings.max_player_sockets
        self._max_spectators = settings.max_spectators
        self._open: Counter[tuple[str | None, ...]] = Counter()

    def require_room(self, use: SocketUse) -> None:
        """A seated player always has room for one socket at their table, so no limit costs them a game."""
        if use.is_seated and not self._open["seat", use.table, use.player]:
            return
        limit = self._max_for_a_player if use.player else 2 * self._max_spectators
        if self._open[_owner(use)] >= limit:
            owner = "a player" if use.player else "the strangers at one address"
            raise TOO_MANY_SOCKETS(f"{owner} may have {limit} sockets open")
        if not use.is_seated and self._open["spectators", use.table] >= self._max_spectators:
            raise TOO_MANY_SPECTATORS(f"a table may have {self._max_spectators} spectators")

    @contextmanager
    def counted(self, use: SocketUse) -> Iterator[None]:
        self.require_room(use)
        keys = [_owner(use)]
        if use.table:
            keys.append(("seat", use.table, use.player) if use.is_seated else ("spectators", use.table))
        self._open.update(keys)
        try:
            yield
        finally:
            for key in keys:
                self._open[key] -= 1
                if not self._open[key]:
                    del self._open[key]


def _owner(use: SocketUse) -> tuple[str | None, ...]:
    return ("player", use.player) if use.player else ("address", use.address)
