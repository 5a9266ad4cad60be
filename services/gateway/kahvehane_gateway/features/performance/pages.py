"""Players, move time, lag and outages, as charts. `access.py` closes it to everyone but moderators."""

import re
from contextlib import suppress
from datetime import datetime
from functools import partial
from zoneinfo import ZoneInfo

from aiohttp import web

from kahvehane.contracts.performance import MINUTE, PERFORMANCE
from kahvehane.log.playtime import wall_time
from kahvehane.messaging.refusals import MALFORMED
from kahvehane_gateway.features.performance.charts import lag_chart, move_chart, players_chart, runs_of
from kahvehane_gateway.features.performance.windows import (
    KEPT_MINUTES,
    SPANS,
    local_time,
    ticks_of,
    window_around,
)
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.pages import Pages
from kahvehane_gateway.http.rendering import render

_ZONE_NAME = re.compile(r"[A-Za-z0-9_+/-]{1,40}")

pages = Pages()


@pages("/moderation/performance")
async def performance_page(context: RequestContext) -> web.Response:
    zone = _zone_of(context)
    span_name = context.choice("span", list(SPANS))
    span = SPANS[span_name]
    now = wall_time() // MINUTE
    asked = _minute_asked(context, zone)
    minute = now if asked is None else min(now, max(asked, now - KEPT_MINUTES + 1))
    window = window_around(minute, now, span, zone)
    performance = await context.ask(PERFORMANCE, window)
    periods = performance.periods
    chosen = max(0, (minute - window.first) // window.minutes)
    if asked is None and periods[-1].players is None and periods[-2].players is not None:
        # The present period has only just begun.
        chosen -= 1
    return render(
        context,
        "performance/page.html",
        zone=zone.key,
        local_time=partial(local_time, zone=zone),
        span=span_name,
        now=now,
        oldest=now - KEPT_MINUTES + 1,
        asked=asked,
        minute=minute,
        chosen=chosen,
        window=window,
        ticks=list(ticks_of(window, span, zone)),
        performance=performance,
        outages=runs_of(each.outage_ms for each in periods),
        players=players_chart(periods),
        moves=move_chart(periods),
        lag=lag_chart(periods),
    )


def _zone_of(context: RequestContext) -> ZoneInfo:
    """A browser may know a zone that this machine does not. The page says which it uses."""
    if _ZONE_NAME.fullmatch(name := context.text("zone")):
        with suppress(KeyError, ValueError, OSError):
            return ZoneInfo(name)
    return ZoneInfo(context.app.settings.timezone)


def _minute_asked(context: RequestContext, zone: ZoneInfo) -> int | None:
    """The form sends a local time. A link has the minute's number, which is the same in every zone."""
    if not (text := context.text("at")):
        return context.number("minute") or None
    try:
        return int(datetime.strptime(text, "%Y-%m-%dT%H:%M").replace(tzinfo=zone).timestamp()) // 60
    except ValueError:
        raise MALFORMED("at must be a time, such as 2026-12-21T21:03") from None
