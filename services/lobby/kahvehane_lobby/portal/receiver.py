"""Posting one entry of the feed, as the Standard Webhooks specification says."""

from datetime import UTC, datetime

import aiohttp
from msgspec import json
from standardwebhooks import Webhook

from kahvehane.contracts.portal import FeedEntry

_EVENT_TYPES = {"result": "match.ended", "annulment": "match.annulled"}


class Receiver:
    """The operator's webhook endpoint."""

    def __init__(self, http: aiohttp.ClientSession, url: str, secret: str) -> None:
        self._http = http
        self._url = url
        self._signer = Webhook(secret)

    async def post(self, entry: FeedEntry) -> str | None:
        """Returns the cause of a failure. It never quotes the address, which may hold a secret."""
        happened_at = datetime.fromtimestamp(entry.at / 1000, UTC)
        body = json.encode({"type": _EVENT_TYPES[entry.type], "timestamp": happened_at, "data": entry})
        message_id = f"msg_{entry.sequence}"
        now = datetime.now(UTC)
        headers = {
            "Content-Type": "application/json",
            "webhook-id": message_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(message_id, now, body.decode()),
        }
        try:
            async with self._http.post(self._url, data=body, headers=headers, allow_redirects=False) as sent:
                return None if 200 <= sent.status < 300 else f"it answered {sent.status}"
        except TimeoutError:
            return "it did not answer in time"
        except aiohttp.ClientConnectorCertificateError:
            return "its certificate is not trusted"
        except aiohttp.ClientConnectorError:
            return "it could not be reached"
        except (aiohttp.ClientError, OSError, ValueError) as fault:
            return f"the request failed with {type(fault).__name__}"
