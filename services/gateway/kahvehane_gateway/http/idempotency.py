"""The `Idempotency-Key` header: a change's answer is saved, and any later copy gets it and changes nothing.

The lobby keeps the answer encrypted. Only a copy of the request, with its key and token, can find or read it.
"""

import hmac
import re
import secrets
from contextlib import suppress
from typing import Self

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from msgspec import Raw, Struct, json

from kahvehane.contracts.idempotency import FIND_ANSWER, SAVE_ANSWER, SealedAnswer
from kahvehane.messaging.bus import Unavailable
from kahvehane.messaging.refusals import MALFORMED
from kahvehane_gateway.http.base_path import path_and_query_of
from kahvehane_gateway.http.context import RequestContext

HEADER = "Idempotency-Key"
KEY_PATTERN = "[A-Za-z0-9_-]{32,64}"
_NONCE_BYTES = 12


class SavedAnswer(Struct, frozen=True):
    body: Raw
    new_token: str | None


class KeyedRequest:
    """A request that has an `Idempotency-Key`."""

    def __init__(self, context: RequestContext, key: str, body: bytes) -> None:
        self._context = context
        request = ascii(
            (context.token, context.request.method, path_and_query_of(context.request), body)
        ).encode()
        secret = hmac.digest(key.encode(), request, "sha256")
        self.secret_id = hmac.digest(secret, b"new secrets", "sha256").hex()
        self._lookup = hmac.digest(secret, b"lookup", "sha256")
        self._cipher = AESGCM(hmac.digest(secret, b"encryption", "sha256"))

    @classmethod
    def of(cls, context: RequestContext, body: bytes) -> Self | None:
        if HEADER not in context.request.headers:
            return None
        key = context.request.headers[HEADER].strip('"')
        if not re.fullmatch(KEY_PATTERN, key):
            raise MALFORMED(f"{HEADER} must be 32 to 64 random letters, digits, - and _")
        return cls(context, key, body)

    async def saved_answer(self) -> SavedAnswer | None:
        sealed = await self._context.ask(FIND_ANSWER, self._lookup)
        if not sealed:
            return None
        text = self._cipher.decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], None)
        return json.decode(text, type=SavedAnswer)

    async def save(self, answer: SavedAnswer) -> None:
        nonce = secrets.token_bytes(_NONCE_BYTES)
        sealed = nonce + self._cipher.encrypt(nonce, json.encode(answer), None)
        with suppress(Unavailable):  # the change is made, and the client must hear so
            await SAVE_ANSWER.ask(self._context.app.bus, SealedAnswer(self._lookup, sealed), max_wait=1)
