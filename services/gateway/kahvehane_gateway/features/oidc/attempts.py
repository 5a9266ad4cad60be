"""A sign-in that is under way. The browser keeps it, in a cookie named after its `state`."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Annotated

from aiohttp import web
from msgspec import Meta, Struct, json

from kahvehane.contracts.identities import Purpose, sign_in_failed
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.cookies import cookies_of, read_cookie

_COOKIE_PREFIX = "kahvehane_sign_in_"
_SECONDS_TO_FINISH = 30 * 60
_MOST_AT_ONCE = 5


class Attempt(Struct, frozen=True):
    purpose: Purpose
    back: str
    is_silent: bool
    nonce: Annotated[str, Meta(min_length=1)]
    code_verifier: str


def remember(context: RequestContext, response: web.StreamResponse, state: str, attempt: Attempt) -> None:
    """Each tab has its own. The oldest go, or they could fill the request's header."""
    earlier = [name for name, _ in cookies_of(context.request) if name.startswith(_COOKIE_PREFIX)]
    for name in earlier[: 1 - _MOST_AT_ONCE]:
        context.write_cookie(response, name, "", seconds=0)
    text = urlsafe_b64encode(json.encode(attempt)).decode()
    context.write_cookie(response, _COOKIE_PREFIX + state, text, _SECONDS_TO_FINISH)


def recall(context: RequestContext, state: str) -> Attempt:
    text = read_cookie(context.request, _COOKIE_PREFIX + state)
    try:
        return json.decode(urlsafe_b64decode(text), type=Attempt)
    except ValueError:
        raise sign_in_failed("state") from None


def forget(context: RequestContext, response: web.StreamResponse, state: str) -> None:
    context.write_cookie(response, _COOKIE_PREFIX + state, "", seconds=0)
