"""Running a piece of background work so that its failure does not stop the service."""

from collections.abc import Awaitable, Callable

import structlog

from kahvehane.calls import SERVED
from kahvehane.log.commit import NewerFormat
from kahvehane.runtime.outage import retry_on_outage

FAILED = SERVED.labels("background job", "failed")  # among the calls, so that the same alert tells of it

log = structlog.get_logger()


async def run_job(job: Callable[[], Awaitable[object]]) -> None:
    """An outage is waited out. Any other error is logged and counted."""
    try:
        await retry_on_outage(job)
    except NewerFormat as newer:
        log.warning("left for an upgraded replica", cause=str(newer))
    except Exception as fault:
        FAILED.inc()
        log.exception("a background job failed", cause=repr(fault))
