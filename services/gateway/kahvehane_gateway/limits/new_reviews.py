"""The queue of reviews is shared, so each caller may add only so many to it."""

from collections import OrderedDict
from collections.abc import Awaitable, Callable

from kahvehane.contracts.reviews import ReviewProgress
from kahvehane.messaging.bus import Unavailable
from kahvehane.refusal import Refused
from kahvehane_gateway.limits.token_bucket import RateLimit

IN_A_BURST = 20
_REMEMBERED_TABLES = 2000


class NewReviews:
    """The request that asks for a review also polls it. Only one that may have begun a review counts."""

    def __init__(self) -> None:
        self._limit = RateLimit(IN_A_BURST, per_second=1 / 60)
        self._asked_for: OrderedDict[str, None] = OrderedDict()

    async def ask(
        self, caller: str, table: str, ask: Callable[[], Awaitable[ReviewProgress]]
    ) -> ReviewProgress:
        if table in self._asked_for:
            return await ask()
        bucket = self._limit.of(caller)
        bucket.take_or_refuse()  # beforehand, so that requests which come together all count
        try:
            progress = await ask()
        except (Refused, Unavailable):
            bucket.give_back()
            raise
        if progress.ready or table in self._asked_for:
            bucket.give_back()
        self._asked_for[table] = None
        if len(self._asked_for) > _REMEMBERED_TABLES:
            self._asked_for.popitem(last=False)
        return progress
