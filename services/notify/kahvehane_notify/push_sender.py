"""Sends the queued pushes to push services (RFC 8030), encrypted (RFC 8291) and signed (RFC 8292)."""

import asyncio
import hashlib
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from ipaddress import ip_address

import aiohttp
import structlog
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from msgspec import json
from prometheus_client import Counter
from py_vapid import Vapid
from py_vapid.utils import b64urlencode
from yarl import URL

from kahvehane.config.settings import Settings
from kahvehane.contracts import Nothing, PlayerRequest
from kahvehane.contracts.accounts import PLAYERS
from kahvehane.contracts.inbox import PUSH_KEY, TITLES, Notice, PushKey
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.outage import retry_on_outage
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database
from kahvehane.telemetry.metrics import registry_of
from kahvehane_notify.inbox import NOTICE_COLUMNS
from kahvehane_notify.subscriptions import encrypted, is_known

POLL_EVERY = 1
AT_ONCE = 50
MAX_TRIES = 12  # the pauses double from 2 s, so about two hours
LIFETIME = 24 * 3600
_THROTTLED = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.NOT_ACCEPTABLE)  # Microsoft's service says the second
_TIMEOUT = aiohttp.ClientTimeout(total=10)

# A claim is a lease: if this replica dies in mid-send, another tries when it runs out.
_CLAIM = f"""
    WITH claimed AS (
        UPDATE pushes SET due = now() + interval '30 seconds', tries = tries + 1
        WHERE (notice, endpoint) IN (
            SELECT notice, endpoint FROM pushes WHERE due <= now() ORDER BY due LIMIT %s
            FOR UPDATE SKIP LOCKED
        ) RETURNING notice, endpoint, tries
    )
    SELECT notices.player, endpoint, tries, p256dh, auth, {NOTICE_COLUMNS}
    FROM claimed JOIN subscriptions USING (endpoint) JOIN notices ON id = notice
"""
_LATER = "UPDATE pushes SET due = now() + %s * interval '1 second' WHERE notice = %s AND endpoint = %s"

PUSHES = Counter(
    "kahvehane_pushes_total",
    "Web Push messages, by how they went",
    ["result"],
    registry=registry_of("notify"),
)
for _result in ("sent", "retried", "gone", "refused", "needless"):
    PUSHES.labels(_result)

log = structlog.get_logger()


class _PushMessage(Notice, frozen=True, kw_only=True):
    player: str
    endpoint: str
    tries: int
    p256dh: str
    auth: str


async def vapid_key(database: Database) -> Vapid:
    """Made by whichever replica starts first."""
    fresh = Vapid()
    fresh.generate_keys()
    await database.rows("INSERT INTO vapid_key (pem) VALUES (%s) ON CONFLICT DO NOTHING", fresh.private_pem())
    [(pem,)] = await database.rows("SELECT pem FROM vapid_key")
    return Vapid(Vapid.from_pem(pem).private_key, conf={"no-strict": True})


class PushSender:
    """The loop that sends queued pushes, and retries them."""

    def __init__(self, database: Database, bus: Bus, settings: Settings, key: Vapid) -> None:
        self._database = database
        self._bus = bus
        self._services = settings.push_services
        self._contact = settings.push_contact or settings.public_origin or "https://localhost"
        self._key = key
        if is_local(self._contact):
            log.warning(
                "Apple will refuse pushes to Safari: set push_contact or public_url to a public address",
                contact=self._contact,
            )

    @handles(PUSH_KEY)
    async def public_key(self, _call: Nothing) -> PushKey:
        return PushKey(
            b64urlencode(self._key.public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))
        )

    async def keep_sending(self) -> None:
        async with aiohttp.ClientSession(timeout=_TIMEOUT, cookie_jar=aiohttp.DummyCookieJar()) as http:
            while True:
                claimed = await retry_on_outage(lambda: self._database.objects(_PushMessage, _CLAIM, AT_ONCE))
                await asyncio.gather(*(self._deliver(http, push) for push in claimed))
                if len(claimed) < AT_ONCE:
                    await asyncio.sleep(POLL_EVERY)

    async def _deliver(self, http: aiohttp.ClientSession, push: _PushMessage) -> None:
        result = "needless"
        pause = 0.0
        if not push.read and is_known(push.endpoint, self._services):
            try:
                result, pause = await self._send(http, push)
            except Exception as fault:  # one message must not stop the others
                log.exception("a push could not be sent", notice=push.id, cause=repr(fault))
                result = "retried"
                pause = 2.0**push.tries
        PUSHES.labels(result).inc()
        await retry_on_outage(lambda: self._settle(push, result, pause))

    async def _send(self, http: aiohttp.ClientSession, push: _PushMessage) -> tuple[str, float]:
        message = await retry_on_outage(lambda: self._message_of(push))
        headers = self._key.sign(
            {"aud": str(URL(push.endpoint).origin()), "sub": self._contact, "exp": int(time.time()) + 3600}
        ) | {
            "Content-Encoding": "aes128gcm",
            "TTL": str(LIFETIME),
            # Newer word of a subject replaces older.
            "Topic": hashlib.sha256(push.subject.encode()).hexdigest()[:32],
        }
        body = encrypted(json.encode(message), push.endpoint, push.p256dh, push.auth)
        backoff = 2.0**push.tries
        try:
            async with http.post(
                push.endpoint, data=body, headers=headers, allow_redirects=False
            ) as response:
                status = response.status
                asked = response.headers.get("Retry-After", "")
        except (aiohttp.ClientError, TimeoutError):
            return "retried", backoff
        if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
            return "gone", 0
        if status in _THROTTLED or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return "retried", min(LIFETIME, max(backoff, seconds_until(asked)))
        if status >= HTTPStatus.MULTIPLE_CHOICES:
            log.warning("a push service refused a message", status=status, service=URL(push.endpoint).host)
            return "refused", 0
        return "sent", 0

    async def _message_of(self, notice: _PushMessage) -> dict[str, object]:
        """The service worker finds the words. What is empty, or said already, is left out."""
        ids = [*notice.others, *filter(None, [notice.partner])]
        names = {each.id: each.labelled_name for each in await PLAYERS.ask(self._bus, ids)}
        titles = (
            {}
            if notice.table
            else await TITLES.ask(self._bus, PlayerRequest(notice.player, [notice.subject]))
        )
        message: dict[str, object] = {
            "kind": notice.kind,
            "table": notice.table,
            "verdict": notice.verdict,
            "names": [names[each] for each in notice.others if each in names],
        }
        details = {
            "reason": notice.reason,
            "subject": None if notice.table else notice.subject,
            "title": titles.get(notice.subject),
            "case": notice.case,
            "partner": names.get(notice.partner or ""),
        }
        return message | {key: value for key, value in details.items() if value}

    async def _settle(self, push: _PushMessage, result: str, pause: float) -> None:
        if result == "gone":
            await self._database.rows("DELETE FROM subscriptions WHERE endpoint = %s", push.endpoint)
        elif result == "retried" and push.tries < MAX_TRIES:
            await self._database.rows(_LATER, pause, push.id, push.endpoint)
        else:
            await self._database.rows(
                "DELETE FROM pushes WHERE notice = %s AND endpoint = %s", push.id, push.endpoint
            )


def is_local(contact: str) -> bool:
    """Whether a mailto: or https: address names no public host."""
    host = contact.rpartition("@")[2] if contact.startswith("mailto:") else URL(contact).host or ""
    with suppress(ValueError):
        return not ip_address(host).is_global
    return "." not in host or host.lower().endswith((".localhost", ".local"))


def seconds_until(retry_after: str) -> float:
    """The header holds either seconds or a date."""
    with suppress(ValueError):
        return (
            float(retry_after)
            if retry_after.isdecimal()
            else parsedate_to_datetime(retry_after).timestamp() - time.time()
        )
    return 0
