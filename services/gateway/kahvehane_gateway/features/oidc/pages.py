"""The way to the provider, and the way back."""

import re
import time
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, get_args

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from kahvehane.config import lifetimes
from kahvehane.config.settings import Settings
from kahvehane.contracts import identities
from kahvehane.contracts.identities import Identity, IdentityRequest, Purpose, sign_in_failed
from kahvehane.refusal import Refused
from kahvehane_gateway.features.oidc import attempts
from kahvehane_gateway.features.oidc.api import ways_in
from kahvehane_gateway.features.oidc.attempts import Attempt
from kahvehane_gateway.http.access import route_of
from kahvehane_gateway.http.base_path import path_and_query_of, with_base
from kahvehane_gateway.http.context import NO_SILENT_SIGN_IN_COOKIE, RequestContext
from kahvehane_gateway.http.cookies import read_cookie
from kahvehane_gateway.http.pages import Pages
from kahvehane_gateway.sockets.subscriptions import announce_changed_player

if TYPE_CHECKING:
    from kahvehane_gateway.http.oidc_provider import Provider

_SIGN_IN_SILENTLY_AT = {
    "/",
    "/t/{table}",
    "/r/{room}/{key}",
    "/c/{club}",
    "/c/{club}/{invitation}",
    "/tournaments/{tournament}",
}
"""The pages to which people are sent by a link."""
_SILENT_TRIES_APART = 10
_MAX_ADDRESS_LENGTH = 500
_OUR_ADDRESS = re.compile(r"(/|(/[A-Za-z0-9_-]+)+)([?#][!-~]*)?")

pages = Pages()


@cache
def _provider(settings: Settings) -> "Provider":
    if not settings.oidc_issuer:
        raise web.HTTPNotFound
    from kahvehane_gateway.http.oidc_provider import Provider

    return Provider(settings, f"{settings.public_url.rstrip('/')}/oidc/callback")


@pages("/oidc/start", allow_banned=True, reach="strangers")
async def start(context: RequestContext) -> web.Response:
    _provider(context.app.settings)
    purpose = context.choice("purpose", get_args(Purpose))
    back = _checked(context.request.query.get("back", "/"))
    if purpose != "sign_in" or not (context.visitor and context.visitor.registered):
        return await _send_to_provider(context, purpose, back)
    if (await ways_in(context)).is_linked:  # at a shared computer, the provider may know somebody else by now
        with suppress(Refused):
            return await _send_to_provider(context, purpose, back, is_silent=True)
    return _redirect_to(back)


@pages("/oidc/callback", allow_banned=True, reach="strangers")
async def callback(context: RequestContext) -> web.Response:
    provider = _provider(context.app.settings)
    state = context.request.query.get("state", "")
    attempt = attempts.recall(context, state)
    response = _redirect_to(_checked(attempt.back))
    context.app.limits.provider_sign_ins.of(context.caller.address).take_or_refuse()
    try:
        identity = await provider.identity(context.request.query, attempt.nonce, attempt.code_verifier)
    except Refused:
        if not attempt.is_silent:
            raise
        context.write_cookie(response, NO_SILENT_SIGN_IN_COOKIE, "1", _SILENT_TRIES_APART)
    else:
        await _act_on(context, attempt.purpose, identity)
        context.set_cookie(response)
    attempts.forget(context, response, state)
    return response


def sign_in_silently(settings: Settings) -> Middleware:
    """A stranger passes by the provider, which shows nothing. If it knows them, they come back signed in."""
    _provider(settings)  # the import takes a moment, which no move should wait for

    @web.middleware
    async def middleware(request: web.Request, handler: Handler) -> web.StreamResponse:
        context = RequestContext(request)
        if route_of(request) in _SIGN_IN_SILENTLY_AT and _is_arriving_stranger(context):
            with suppress(Refused):
                back = _checked(path_and_query_of(request))
                return await _send_to_provider(context, "sign_in", back, is_silent=True)
        return await handler(request)

    return middleware


def _is_arriving_stranger(context: RequestContext) -> bool:
    """Not a program, a link's preview, or a frame on another site, where no cookie of ours works."""
    headers = context.request.headers
    is_window = headers.get("Sec-Fetch-Dest") == "document"
    is_own_frame = headers.get("Sec-Fetch-Dest") == "iframe" and headers.get("Sec-Fetch-Site") != "cross-site"
    has_been_asked = read_cookie(context.request, NO_SILENT_SIGN_IN_COOKIE)
    return (is_window or is_own_frame) and not context.token and not has_been_asked


async def _send_to_provider(
    context: RequestContext, purpose: Purpose, back: str, is_silent: bool = False
) -> web.Response:
    parameters = {"ui_locales": context.language}
    if is_silent:
        parameters["prompt"] = "none"
    if purpose != "sign_in":  # somebody else may be signed in there
        parameters |= {"prompt": "login", "max_age": "0"}
    begun = await _provider(context.app.settings).authorization(parameters)
    response = web.Response(status=303, headers={"Location": begun["url"]})
    attempt = Attempt(purpose, back, is_silent, begun["nonce"], begun["code_verifier"])
    attempts.remember(context, response, begun["state"], attempt)
    return response


async def _act_on(context: RequestContext, purpose: Purpose, identity: Identity) -> None:
    address = context.caller.address
    if purpose == "sign_in":
        request = IdentityRequest(identity, context.visitor_id, context.key, address)
        player = await context.ask(identities.SIGN_IN_BY_PROVIDER, request)
        context.new_token = request.token
        await announce_changed_player(context.app.bus, player)
        return
    request = IdentityRequest(identity, context.me.id, context.token, address)
    if purpose == "link":
        await context.ask(identities.LINK_IDENTITY, request)
    elif time.time() - identity.signed_in_at > lifetimes.CONFIRMATION.total_seconds():
        raise sign_in_failed("not_fresh")
    else:
        await context.ask(identities.CONFIRM_BY_PROVIDER, request)


def _checked(back: str) -> str:
    if len(back) > _MAX_ADDRESS_LENGTH or not _OUR_ADDRESS.fullmatch(back):
        raise sign_in_failed("return_address")
    return back


def _redirect_to(back: str) -> web.Response:
    return web.Response(status=303, headers={"Location": with_base(back)})
