"""The browsers that have asked for Web Push. An endpoint is a stranger's URL: only known ones are taken."""

from fnmatch import fnmatchcase

from http_ece import ECEException
from pywebpush import WebPusher, WebPushException
from yarl import URL

from kahvehane.contracts import Nothing, PlayerRequest, inbox
from kahvehane.contracts.inbox import PushAddress, PushSubscription
from kahvehane.messaging.refusals import MALFORMED
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database

MAX_SUBSCRIPTIONS = 10

_SUBSCRIBE = """
    INSERT INTO subscriptions (endpoint, player, p256dh, auth) VALUES (%s, %s, %s, %s)
    ON CONFLICT (endpoint) DO UPDATE
    SET player = excluded.player, p256dh = excluded.p256dh, auth = excluded.auth, created_at = now()
"""
_DROP_OLDEST = """
    DELETE FROM subscriptions WHERE endpoint IN (
        SELECT endpoint FROM subscriptions WHERE player = %s ORDER BY created_at DESC OFFSET %s
    )
"""


def is_known(endpoint: str, services: str) -> bool:
    """`services` lists origins, where * stands for any names. The URL is read as the sender will read it."""
    try:
        url = URL(endpoint)
        origin = str(url.origin())
    except ValueError:
        return False
    plain = url.user is None and url.password is None
    return plain and any(fnmatchcase(origin, each.strip().rstrip("/")) for each in services.split(","))


def encrypted(message: bytes, endpoint: str, p256dh: str, auth: str) -> bytes:
    return bytes(
        WebPusher({"endpoint": endpoint, "keys": {"p256dh": p256dh, "auth": auth}}).encode(message)["body"]
    )


class Subscriptions:
    """The table of push subscriptions."""

    def __init__(self, database: Database, services: str) -> None:
        self._database = database
        self._services = services

    @handles(inbox.SUBSCRIBE)
    async def subscribe(self, call: PlayerRequest[PushSubscription]) -> Nothing:
        endpoint = call.body.endpoint
        keys = call.body.keys
        if not is_known(endpoint, self._services):
            raise inbox.UNKNOWN_PUSH_SERVICE()
        try:
            encrypted(b"trial", endpoint, keys.p256dh, keys.auth)
        except (ValueError, IndexError, WebPushException, ECEException):
            raise MALFORMED("nothing can be encrypted with these keys") from None
        await self._database.write(
            # Another player may have signed in on that browser.
            ("DELETE FROM subscriptions WHERE endpoint = %s AND player <> %s", [(endpoint, call.player)]),
            (_SUBSCRIBE, [(endpoint, call.player, keys.p256dh, keys.auth)]),
            (_DROP_OLDEST, [(call.player, MAX_SUBSCRIPTIONS)]),
        )
        return Nothing()

    @handles(inbox.UNSUBSCRIBE)
    async def unsubscribe(self, call: PlayerRequest[PushAddress]) -> Nothing:
        await self._database.rows(
            "DELETE FROM subscriptions WHERE player = %s AND endpoint = %s", call.player, call.body.endpoint
        )
        return Nothing()

    @handles(inbox.UNSUBSCRIBE_ALL)
    async def unsubscribe_all(self, player: str) -> Nothing:
        await self._database.rows("DELETE FROM subscriptions WHERE player = %s", player)
        return Nothing()

    @handles(inbox.SUBSCRIPTIONS)
    async def of(self, player: str) -> list[PushAddress]:
        query = "SELECT endpoint FROM subscriptions WHERE player = %s"
        return await self._database.objects(PushAddress, query, player)
