"""Tells a temporary outage from a bug, and retries through outages."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

import nats.errors
import structlog

from kahvehane.messaging.bus import Unavailable

T = TypeVar("T")
_RETRY_AFTER = 0.2

log = structlog.get_logger()


def is_outage(error: BaseException) -> bool:
    return isinstance(error, Unavailable | TimeoutError | nats.errors.Error)


async def retry_on_outage(attempt: Callable[[], Awaitable[T]], quietly: bool = False) -> T:
    """Try until no outage is in the way."""
    reported = quietly
    while True:
        try:
            return await attempt()
        except Exception as error:
            if not is_outage(error):
                raise
            if not reported:
                log.warning("waiting out an outage", cause=repr(error))
                reported = True
        await asyncio.sleep(_RETRY_AFTER)
