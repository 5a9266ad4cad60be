"""Timing each request until its answer begins, so that a socket or a long download is not slow."""

from aiohttp import web
from aiohttp.typedefs import Handler

from kahvehane.telemetry.slow_log import SLOW_LOG
from kahvehane.telemetry.stopwatch import Stopwatch
from kahvehane_gateway.http.access import route_of
from kahvehane_gateway.http.arrival import stopwatch_from_arrival

_STOPWATCH = web.RequestKey("stopwatch", Stopwatch)


@web.middleware
async def start_stopwatch(request: web.Request, handler: Handler) -> web.StreamResponse:
    request[_STOPWATCH] = stopwatch_from_arrival(request.transport)
    return await handler(request)


async def log_if_slow(request: web.Request, response: web.StreamResponse) -> None:
    """With the method and the route as they were declared, since a path can hold a name or an invitation."""
    if stopwatch := request.get(_STOPWATCH):
        method = request.match_info.route.method
        SLOW_LOG.note(
            "slow request", stopwatch, method=method, route=route_of(request), status=response.status
        )
