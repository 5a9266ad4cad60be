"""Running a piece of background work so that its failure does not stop the service."""

from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import TypeVar

import structlog
from prometheus_client import Counter

from kahvehane.log.commit import NewerFormat
from kahvehane.messaging.outage import is_outage, retry_on_outage
from kahvehane.runtime.answering import SERVED

T = TypeVar("T")

log = structlog.get_logger()


def job_failures() -> Counter:
    """They are counted among the calls, so that the same alert tells of them."""
    return SERVED.labels("background job", "failed")


async def run_job(job: Callable[[], Awaitable[object]]) -> None:
    """An outage is waited out. Any other error is logged and counted."""
    await _succeeds(lambda: retry_on_outage(job))


async def run_for_each(step: Callable[[T], Awaitable[object]], items: Iterable[T]) -> bool:
    """An item that fails, by an outage too, holds up no other. Returns whether none failed."""
    return all([await _succeeds(partial(step, item)) for item in items])


async def _succeeds(job: Callable[[], Awaitable[object]]) -> bool:
    try:
        await job()
    except NewerFormat as newer:
        log.warning("left for an upgraded replica", cause=str(newer))
    except Exception as fault:
        if is_outage(fault):
            log.warning("left for the next run", cause=repr(fault))
        else:
            job_failures().inc()
            log.exception("a background job failed", cause=repr(fault))
    else:
        return True
    return False
