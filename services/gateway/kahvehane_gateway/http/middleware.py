"""Middleware: refusals, admission and security headers."""

import asyncio
from collections.abc import Awaitable, Callable
from urllib.parse import urlencode

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from msgspec import json
from prometheus_client import Counter

from kahvehane.contracts import declared
from kahvehane.contracts.http import BAD_METHOD, NOT_FOUND
from kahvehane.messaging.bus import Unavailable
from kahvehane.messaging.refusals import BUSY, UNAVAILABLE, RefusalKind
from kahvehane.plugins.web import web_parts
from kahvehane.refusal import Refusal, Refused
from kahvehane.telemetry.metrics import registry_of
from kahvehane_gateway.http.base_path import path_of, with_base
from kahvehane_gateway.http.content_policy import HEADER, content_policy
from kahvehane_gateway.http.context import RequestContext, bearer_token
from kahvehane_gateway.limits.fair_queue import Busy

REFUSALS = Counter(
    "kahvehane_refusals_total", "Refusals sent to clients", ["code"], registry=registry_of("gateway")
)
for code in ("unavailable", "busy", "disk_full", "internal"):  # alerts need their rate from the first one
    REFUSALS.labels(code)
REFUSAL_KINDS = [*declared(RefusalKind), *(kind for part in web_parts().values() for kind in part.refusals)]
_STATUS_OF = {kind.code: kind.status for kind in REFUSAL_KINDS}
_OF_A_GAMES_RULES = 409

_SAFETY = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # the address of a private table is its invitation
    "Cache-Control": "no-store",
}


def answer_refusals(page: Callable[[web.Request, Refusal], Awaitable[web.Response]]) -> Middleware:
    """A refusal becomes JSON under /api, and elsewhere the page that `page` renders."""

    @web.middleware
    async def middleware(request: web.Request, handler: Handler) -> web.StreamResponse:
        headers = {}
        try:
            return await handler(request)
        except Refused as refused:
            refusal = refused.refusal
        except Busy as busy:
            refusal = BUSY(f"{busy}; send the same request again").refusal
        except Unavailable:
            refusal = UNAVAILABLE().refusal
        except web.HTTPNotFound:
            refusal = NOT_FOUND().refusal
        except web.HTTPMethodNotAllowed as error:
            headers["Allow"] = ", ".join(sorted(error.allowed_methods))
            refusal = BAD_METHOD(f"this address takes {headers['Allow']}").refusal
        REFUSALS.labels(refusal.code).inc()
        if path_of(request).startswith("/api/"):
            response = web.Response(body=json.encode(refusal), content_type="application/json")
        elif refusal.code == "no_session" and not bearer_token(request):  # a program cannot sign in there
            raise web.HTTPSeeOther(with_base(f"/account?{urlencode({'back': path_of(request)})}"))
        else:
            response = await page(request, refusal)
        response.set_status(_STATUS_OF.get(refusal.code, _OF_A_GAMES_RULES))
        headers["Kahvehane-Refusal"] = refusal.code  # a failed WebSocket handshake shows no body
        response.headers.update(headers)
        return response

    return middleware


@web.middleware
async def admit_in_turn(request: web.Request, handler: Handler) -> web.StreamResponse:
    """A thousand requests that arrive together are spread over many passes of the event loop."""
    context = RequestContext(request)
    async with context.app.limits.admission.turn(context.caller):
        await asyncio.sleep(0)
    return await handler(request)


async def add_safety_headers(_request: web.Request, response: web.StreamResponse) -> None:
    for name, value in _SAFETY.items():
        response.headers.setdefault(name, value)
    response.headers.setdefault(HEADER, content_policy())
