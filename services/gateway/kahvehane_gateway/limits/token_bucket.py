"""Rate limits: a burst, and then so many a second."""

import time
from collections import OrderedDict

from kahvehane.contracts.http import RATE_LIMITED

_REMEMBERED_CALLERS = 20_000


class TokenBucket:
    """Holds up to `burst` tokens, and gains `per_second`. It never goes into debt."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._burst = burst
        self._per_second = per_second
        self._tokens = float(burst)
        self._filled_at = time.monotonic()

    @property
    def is_empty(self) -> bool:
        now = time.monotonic()
        self._tokens = min(self._burst, self._tokens + (now - self._filled_at) * self._per_second)
        self._filled_at = now
        return self._tokens < 1

    def take(self) -> bool:
        """Returns whether there was a token to take."""
        if self.is_empty:
            return False
        self._tokens -= 1
        return True

    def give_back(self) -> None:
        self._tokens = min(self._burst, self._tokens + 1)

    def take_or_refuse(self) -> None:
        if not self.take():
            raise RATE_LIMITED()


class RateLimit:
    """A token bucket for each caller."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._burst = burst
        self._per_second = per_second
        self._buckets: OrderedDict[str, TokenBucket] = OrderedDict()

    def of(self, caller: str) -> TokenBucket:
        if caller not in self._buckets:
            self._buckets[caller] = TokenBucket(self._burst, self._per_second)
        self._buckets.move_to_end(caller)
        if len(self._buckets) > _REMEMBERED_CALLERS:
            self._buckets.popitem(last=False)
        return self._buckets[caller]
