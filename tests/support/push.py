"""A stand-in for a push service on loopback, and the browser behind it, which decrypts what it is sent."""

import json
import secrets
from contextlib import asynccontextmanager

import http_ece
from aiohttp import web
from aiohttp.test_utils import TestServer
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid.utils import b64urlencode


class PushService:
    def __init__(self, answers):
        self.received = []
        self._answers = list(answers)
        self._key = ec.generate_private_key(ec.SECP256R1())
        self._auth = secrets.token_bytes(16)

    def subscription(self):
        public = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        return {
            "endpoint": self.endpoint,
            "keys": {"p256dh": b64urlencode(public), "auth": b64urlencode(self._auth)},
        }

    async def take(self, request):
        message = http_ece.decrypt(await request.read(), private_key=self._key, auth_secret=self._auth)
        self.received.append(
            {"path": request.path, "headers": request.headers, "message": json.loads(message)}
        )
        status, headers = self._answers.pop(0) if self._answers else (201, {})
        return web.Response(status=status, headers=headers)


@asynccontextmanager
async def push_service(*answers):
    service, app = PushService(answers), web.Application()
    app.router.add_post("/{anything}", service.take)
    async with TestServer(app) as server:
        service.endpoint = str(server.make_url("/device"))
        yield service
