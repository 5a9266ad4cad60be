"""The server of an operator's portal: its token, its reading of the feed, and its webhook."""

import base64
import secrets
import time
from contextlib import asynccontextmanager
from typing import NamedTuple

from aiohttp import web
from aiohttp.test_utils import TestServer as LoopbackServer
from standardwebhooks import Webhook

from kahvehane.client import Client
from kahvehane_lobby.portal.tokens import OperatorsTokens

SECRET = "whsec_" + base64.b64encode(b"a secret of the portal's own, 32").decode()


@asynccontextmanager
async def operator_of(site):
    name = f"portal {secrets.token_hex(4)}"
    async with site.schema("lobby") as lobby:
        token = await OperatorsTokens(lobby).create(name)
    async with Client(site.url, token) as client:
        yield client


async def read_feed(operator, after=0):
    entries = []
    while (page := await operator.request("GET", f"/api/operator/results?after={after}"))["results"]:
        entries += page["results"]
        after = page["next"]
    assert page["next"] == after
    return entries


class Post(NamedTuple):
    path: str
    id: str
    payload: dict
    status: int
    at: float


class WebhookReceiver:
    """Verifies each post, and answers with `status`."""

    def __init__(self):
        self.status = 204
        self.posts = []

    @property
    def taken(self):
        return [each.payload["data"] for each in self.posts if each.status == 204]

    @asynccontextmanager
    async def listening(self):
        """Gives the settings that lead to it."""
        app = web.Application()
        app.router.add_route("*", "/{path}", self._receive)
        async with LoopbackServer(app) as server:
            yield {"webhook_url": str(server.make_url("/hook")), "webhook_secret": SECRET}

    async def _receive(self, request):
        payload = Webhook(SECRET).verify(await request.read(), dict(request.headers))
        post = Post(request.path, request.headers["webhook-id"], payload, self.status, time.monotonic())
        self.posts.append(post)
        return web.Response(status=self.status, headers={"Location": "/elsewhere"})
