"""Middleware: refusals, admission, the origin check and security headers."""

import asyncio
from collections.abc import Awaitable, Callable
from urllib.parse import urlencode, urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from msgspec import json
from prometheus_client import Counter

from kahvehane.bus import Unavailable
from kahvehane.refusal import Refusal, Refused
from kahvehane.runtime.metrics import registry_of
from kahvehane_gateway.context import RequestContext, bearer_token
from kahvehane_gateway.limits.fair_queue import Busy

REFUSALS = Counter(
    "kahvehane_refusals_total", "Refusals sent to clients", ["code"], registry=registry_of("gateway")
)
for code in ("unavailable", "busy", "disk_full", "internal"):  # alerts need their rate from the first one
    REFUSALS.labels(code)
UNAVAILABLE = Refusal("unavailable", "part of the site is not answering; send the same request again")

_STATUS = {
    400: (
        "malformed",
        "too_deep",
        "bad_options",
        "bad_match_file",
        "bad_start",
        "bad_format",
        "bad_player_limit",
        "partner_needed",
        "no_such_game",
        "name_empty",
        "name_too_long",
        "name_unprintable",
        "name_reserved",
        "name_confusable",
        "text_empty",
        "text_too_long",
        "text_unprintable",
        "password_too_short",
        "unknown_push_service",
        "yourself",
    ),
    401: ("no_session", "wrong_password", "wrong_recovery_code"),
    403: (
        "bad_origin",
        "moderators_only",
        "operator_only",
        "invitation_needed",
        "no_bots",
        "not_seated",
        "not_invited",
        "no_hints",
        "analysis_closed",
        "not_registered",
        "no_challenges",
        "members_only",
        "admins_only",
        "not_organiser",
        "organiser_plays",
        "invitation_revoked",
        "link_revoked",
        "blocked",
        "muted",
        "banned",
    ),
    404: (
        "not_found",
        "no_such_table",
        "no_such_player",
        "no_such_club",
        "no_such_tournament",
        "no_such_match",
        "no_such_report",
        "no_review",
        "no_export",
    ),
    405: ("bad_method",),
    408: ("too_slow",),
    413: ("too_large",),
    429: (
        "rate_limited",
        "too_many_tables",
        "too_many_new_tables",
        "too_many_guesses",
        "too_many_tokens",
        "too_many_blocks",
        "too_many_friends",
        "too_many_clubs",
        "too_many_tournaments",
        "too_many_entries",
        "too_many_reports",
        "too_many_imports",
        "too_many_invitations",
        "too_many_reviews",
        "too_many_place_changes",
        "too_many_sockets",
        "too_many_spectators",
    ),
    500: ("internal", "answer_too_large"),
    503: ("unavailable", "busy", "disk_full"),
}
_STATUS_OF = {code: status for status, codes in _STATUS.items() for code in codes}
_CONFLICT = 409

_SAFETY = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'"
    ),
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
            refusal = Refusal("busy", f"{busy}; send the same request again")
        except Unavailable:
            refusal = UNAVAILABLE
        except web.HTTPNotFound:
            refusal = Refusal("not_found", "there is nothing at this address")
        except web.HTTPMethodNotAllowed as error:
            headers["Allow"] = ", ".join(sorted(error.allowed_methods))
            refusal = Refusal("bad_method", f"this address takes {headers['Allow']}")
        REFUSALS.labels(refusal.code).inc()
        if request.path.startswith("/api/"):
            response = web.Response(body=json.encode(refusal), content_type="application/json")
        elif refusal.code == "no_session" and not bearer_token(request):  # a program cannot sign in there
            raise web.HTTPSeeOther(f"/account?{urlencode({'back': request.rel_url.raw_path})}")
        else:
            response = await page(request, refusal)
        response.set_status(_STATUS_OF.get(refusal.code, _CONFLICT))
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


def check_origin(public_url: str) -> Middleware:
    """Another site's page may not act, or listen, with a player's cookie. Programs send no origin."""
    public = urlsplit(public_url)

    @web.middleware
    async def middleware(request: web.Request, handler: Handler) -> web.StreamResponse:
        origin = request.headers.get("Origin")
        acts = request.method not in ("GET", "HEAD") or "Upgrade" in request.headers
        ours = (f"http://{request.host}", f"https://{request.host}", f"{public.scheme}://{public.netloc}")
        if acts and origin is not None and origin not in ours:
            raise Refused("bad_origin", "this request comes from another site's page")
        return await handler(request)

    return middleware


async def add_safety_headers(_request: web.Request, response: web.StreamResponse) -> None:
    for name, value in _SAFETY.items():
        response.headers.setdefault(name, value)
