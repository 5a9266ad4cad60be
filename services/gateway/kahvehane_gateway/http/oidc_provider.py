"""The conversation with an OpenID Connect provider. Only a site that has one imports this, and so Authlib."""

import asyncio
import ssl
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import httpx2
import structlog
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import BaseApp, FrameworkIntegration
from authlib.integrations.base_client.async_app import AsyncOAuth2Mixin
from authlib.integrations.base_client.async_openid import AsyncOpenIDMixin
from authlib.integrations.base_client.errors import InvalidIDTokenError, MismatchingIssuerError
from authlib.integrations.httpx_client import AsyncOAuth2Client
from joserfc.errors import ClaimError

from kahvehane.config.settings import Settings
from kahvehane.contracts.identities import PROVIDER_DOWN, Identity, is_subject, sign_in_failed
from kahvehane.refusal import Refused
from kahvehane.telemetry.stopwatch import timed

_DISCOVER_EVERY = 5
"""Seconds. So few are sent to a provider that has gone down, and a withdrawn key is soon forgotten."""
_ANSWER_WITHIN = 3
_CLOCKS_DIFFER_BY = 60
_NAME_CLAIMS = ("nickname", "preferred_username", "name", "given_name")
_CAUSE_OF_CLAIM = {"iss": "issuer", "aud": "audience", "azp": "audience", "nonce": "nonce", "exp": "expired"}

log = structlog.get_logger()


class _Client(AsyncOAuth2Mixin[httpx2.Response], AsyncOpenIDMixin, BaseApp[Any]):
    client_cls = AsyncOAuth2Client


class Provider:
    """Refuses with `sign_in_failed` and its cause, or with `provider_down`."""

    def __init__(self, settings: Settings, redirect_uri: str) -> None:
        self._settings = settings
        self._redirect_uri = redirect_uri
        self._tls = ssl.create_default_context()
        self._discovery: asyncio.Task[_Client] | None = None
        self._discovered_at = 0.0

    async def authorization(self, parameters: Mapping[str, str]) -> dict[str, str]:
        """The `url` to send the browser to, with a new `state`, `nonce` and `code_verifier`."""
        with _as_refusals():
            client = await self._client()
            return await client.create_authorization_url(self._redirect_uri, **parameters)

    async def identity(self, answer: Mapping[str, str], nonce: str, code_verifier: str) -> Identity:
        """`answer` is the query that the browser came back with."""
        if answer.get("iss", self._settings.oidc_issuer) != self._settings.oidc_issuer:
            raise sign_in_failed("issuer")
        if "code" not in answer:
            raise sign_in_failed("declined")
        with _as_refusals():
            client = await self._client()
            tokens = await client.fetch_access_token(
                self._redirect_uri, code=answer["code"], code_verifier=code_verifier
            )
            claims = await client.parse_id_token(tokens, nonce, leeway=_CLOCKS_DIFFER_BY)
        if not (claims and is_subject(claims["sub"])):
            raise sign_in_failed("token")
        names = _names_in(claims)
        if not names and "userinfo_endpoint" in client.server_metadata:
            with suppress(Refused), _as_refusals():  # a player can come in without a name, and choose one
                names = _names_in(await client.userinfo(token={**tokens, "userinfo": claims}))
        return Identity(claims["sub"], names, claims.get("auth_time") or 0)

    async def _client(self) -> _Client:
        """Everyone who asks within a few seconds shares one discovery, or its failure."""
        if not self._discovery or time.monotonic() > self._discovered_at + _DISCOVER_EVERY:
            self._discovered_at = time.monotonic()
            self._discovery = asyncio.create_task(self._discover())
        return await asyncio.shield(self._discovery)

    async def _discover(self) -> _Client:
        issuer = self._settings.oidc_issuer
        client = _Client(
            FrameworkIntegration("oidc"),
            client_id=self._settings.oidc_client_id,
            client_secret=self._settings.oidc_client_secret or None,
            issuer=issuer,
            server_metadata_url=f"{issuer.rstrip('/')}/.well-known/openid-configuration",
            client_kwargs={
                "scope": "openid profile",
                "code_challenge_method": "S256",
                "timeout": _ANSWER_WITHIN,
                "verify": self._tls,
            },
        )
        await client.load_server_metadata()
        return client


@contextmanager
def _as_refusals() -> Iterator[None]:
    try:
        with timed("provider"):
            yield
    except (AuthlibBaseError, httpx2.HTTPError, ValueError) as error:
        log.warning("a sign-in at the provider failed", error=repr(error))
        raise _refusal_for(error) from None


def _refusal_for(error: Exception) -> Refused:
    if isinstance(error, MismatchingIssuerError):
        return sign_in_failed("issuer")
    if isinstance(error, InvalidIDTokenError):
        if isinstance(error.__cause__, ClaimError):
            return sign_in_failed(_CAUSE_OF_CLAIM.get(error.__cause__.claim, "token"))
        return sign_in_failed("signature")
    if isinstance(error, AuthlibBaseError):
        return sign_in_failed("code")
    return PROVIDER_DOWN()


def _names_in(claims: Mapping[str, Any]) -> list[str]:
    names = [claims.get(each) for each in _NAME_CLAIMS]
    return [each[:200] for each in names if isinstance(each, str) and each.isprintable()]
