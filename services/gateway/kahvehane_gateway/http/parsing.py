"""Reading request bodies and untrusted JSON, within limits."""

import asyncio
import re
from collections.abc import Callable
from itertools import accumulate
from typing import Any, TypeVar

from aiohttp import web
from aiohttp.http import HttpProcessingError

from kahvehane.contracts import MAX_FRAME_BYTES, MAX_NESTING
from kahvehane.contracts.http import TOO_DEEP, TOO_LARGE, TOO_SLOW
from kahvehane.messaging.calls import decoded
from kahvehane.messaging.refusals import MALFORMED
from kahvehane.refusal import Refused
from kahvehane.telemetry.stopwatch import untimed

T = TypeVar("T")
_STRING_OR_BRACKET = re.compile(rb'"(?:[^"\\]|\\.)*+"?|[\[\]{}]', re.DOTALL)
_DEPTH = {b"[": 1, b"{": 1, b"]": -1, b"}": -1}


def parse(decode: Callable[[Any], T], data: bytes, max_bytes: int = MAX_FRAME_BYTES) -> T:
    if len(data) > max_bytes:
        raise too_large(max_bytes)
    if data.count(b"[") + data.count(b"{") > MAX_NESTING:  # few frames need the closer look
        depths = accumulate(_DEPTH.get(token, 0) for token in _STRING_OR_BRACKET.findall(data))
        if max(depths) > MAX_NESTING:
            raise TOO_DEEP()
    return decoded(decode, data)


async def read_body(request: web.Request, seconds: float, max_bytes: int) -> bytes:
    try:
        async with asyncio.timeout(seconds):
            with untimed():
                return await request.clone(client_max_size=max_bytes).read()
    except web.HTTPRequestEntityTooLarge:
        raise too_large(max_bytes) from None
    except TimeoutError:
        raise TOO_SLOW(f"a request's body must arrive within {seconds:g} s") from None
    except (ConnectionError, HttpProcessingError, web.RequestPayloadError):
        raise MALFORMED("the request's body was cut short, or its framing is broken") from None


def too_large(max_bytes: int = MAX_FRAME_BYTES) -> Refused:
    return TOO_LARGE(f"this frame or request body may have {max_bytes} bytes")
