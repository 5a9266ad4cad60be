"""The rate limit. Only refusals and chatter use it up, so no amount of legal play meets it."""

import time
from collections import OrderedDict

from kahvehane.refusal import Refused

BURST = 20
PER_SECOND = 4
REMEMBERED_PLAYERS = 20_000


class Allowance:
    def __init__(self) -> None:
        self._left = float(BURST)
        self._as_of = time.monotonic()

    def require(self) -> None:
        now = time.monotonic()
        self._left, self._as_of = min(BURST, self._left + (now - self._as_of) * PER_SECOND), now
        if self._left < 1:
            raise Refused("rate_limited", "too many requests of this kind; wait a few seconds")

    def spend(self, cost: int = 1) -> None:
        self._left -= cost


class Allowances:
    """One for each player, so that opening more sockets buys nothing."""

    def __init__(self) -> None:
        self._by_player: OrderedDict[str, Allowance] = OrderedDict()

    def charge(self, key: str, cost: int = 1) -> None:
        """For what is limited even when it succeeds. A key of its own keeps it from holding up moves."""
        self.of(key).require()
        self.of(key).spend(cost)

    def of(self, player: str) -> Allowance:
        allowance = self._by_player.setdefault(player, Allowance())
        self._by_player.move_to_end(player)
        if len(self._by_player) > REMEMBERED_PLAYERS:
            self._by_player.popitem(last=False)
        return allowance
