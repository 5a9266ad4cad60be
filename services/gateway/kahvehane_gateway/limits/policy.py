"""The limits of one gateway. None of them applies to a legal move."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from kahvehane.contracts.accounts import THIS_MACHINE
from kahvehane.contracts.http import RATE_LIMITED
from kahvehane.telemetry.stopwatch import untimed
from kahvehane_gateway.limits.fair_queue import FairQueue
from kahvehane_gateway.limits.new_reviews import NewReviews
from kahvehane_gateway.limits.token_bucket import RateLimit

REFUSALS_IN_A_BURST = 20
CHANGES_AT_ONCE = 4
CHANGES_UNANSWERED = 128
WAITING_FROM_AN_ADDRESS = 5000
PASSWORDS_WAITING_FROM_AN_ADDRESS = 300
_PAUSE_AFTER_A_WASTED_COMMAND = 0.01


class _Changes:
    """One token's requests that change something."""

    def __init__(self) -> None:
        self.unanswered = 0
        self.running = asyncio.Semaphore(CHANGES_AT_ONCE)


class Limits:
    """The rate limits and queues that all requests share."""

    def __init__(self) -> None:
        self.refused_requests = RateLimit(REFUSALS_IN_A_BURST, per_second=4)
        self.wasted_frames = RateLimit(REFUSALS_IN_A_BURST, per_second=4)
        self.hints = RateLimit(20, per_second=4)
        self.new_reviews = NewReviews()
        self.chat = RateLimit(5, per_second=1)
        self.challenges = RateLimit(5, per_second=1)
        self.friend_requests = RateLimit(60, per_second=1)
        self.new_tournaments = RateLimit(30, per_second=1 / 60)
        self._entries = RateLimit(20, per_second=0.1)
        self._entries_by_address = RateLimit(600, per_second=0.1)
        self.downloads = RateLimit(2, per_second=0.4)
        self.saved_answers = RateLimit(1000, per_second=5)
        self.new_players = RateLimit(2000, per_second=0.2)
        self.provider_sign_ins = RateLimit(2000, per_second=2)
        self.by_route: dict[str, RateLimit] = {}
        """Each route's own."""

        self.admission = FairQueue(8, WAITING_FROM_AN_ADDRESS, max_seconds=5)
        """How many requests begin in one pass of the event loop, which moves and probes share with them."""
        self.calls: defaultdict[str, FairQueue] = defaultdict(_queue_for_a_call)
        """A queue for each call to another service, so that a slow call holds up no other."""
        # A client gives up after 15 s of silence. It must not do so while its password is being hashed.
        self.passwords = FairQueue(2, PASSWORDS_WAITING_FROM_AN_ADDRESS, max_seconds=8)

        self._changes: WeakValueDictionary[str, _Changes] = WeakValueDictionary()
        self._pauses: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def take_entry(self, player: str, address: str) -> None:
        """For a tournament. Guests cost nothing to make, so their address counts too."""
        self._entries.of(player).take_or_refuse()
        if address != THIS_MACHINE:
            self._entries_by_address.of(address).take_or_refuse()

    @asynccontextmanager
    async def change_by(self, token: str) -> AsyncIterator[None]:
        """A few at a time, so that the first refusals are counted before the other requests are let in."""
        changes = self._changes.setdefault(token, _Changes())
        if changes.unanswered >= CHANGES_UNANSWERED:
            raise RATE_LIMITED()
        changes.unanswered += 1
        try:
            with untimed():  # the client's own requests are ahead of it
                await changes.running.acquire()
            try:
                yield
            finally:
                changes.running.release()
        finally:
            changes.unanswered -= 1

    async def slow_down(self, player: str) -> None:
        """Only a referee can tell that a command is legal, so a player's flood is paced and not refused."""
        async with self._pauses.setdefault(player, asyncio.Lock()):
            await asyncio.sleep(_PAUSE_AFTER_A_WASTED_COMMAND)


def _queue_for_a_call() -> FairQueue:
    return FairQueue(16, WAITING_FROM_AN_ADDRESS, max_seconds=5)
