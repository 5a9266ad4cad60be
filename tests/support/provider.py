"""A real OpenID Connect provider on loopback, and a person whose browser passes between it and a site."""

import secrets
import subprocess
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import aiohttp
from yarl import URL

from kahvehane.client import Client
from kahvehane_ops.local_servers.ports import free_port
from tests.support.site import Site

ARRIVING = {"Sec-Fetch-Dest": "document"}


@contextmanager
def running(port, site_url):
    """Gives its issuer."""
    command = ["node", Path(__file__).with_suffix(".js"), str(port), site_url]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as provider:
        try:
            assert "listening\n" in provider.stderr, "the provider did not start"
            yield f"http://localhost:{port}"
        finally:
            provider.terminate()


@contextmanager
def site_with_provider(data, **settings):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with running(free_port(), url) as issuer:
        oidc = {"oidc_issuer": issuer, "oidc_client_id": "games", "oidc_client_secret": "secret"}
        with Site(data, port=port, public_url=url, oidc_label="Şehir", **oidc, **settings) as site:
            site.issuer = issuer
            yield site


@asynccontextmanager
async def misbehaving(site, **fault):
    async with aiohttp.ClientSession(site.issuer) as session:
        await session.post("/fault", json=fault)
        try:
            yield
        finally:
            await session.post("/fault", json={})


class Visitor:
    """Follows redirects and keeps cookies, as a browser does."""

    def __init__(self, site, name, subject=None):
        self.site = site
        self.name = name
        self.subject = subject or secrets.token_hex(8)
        self.jar = aiohttp.CookieJar(unsafe=True)

    @property
    def token(self):
        cookie = self.jar.filter_cookies(URL(self.site.url)).get("kahvehane_session")
        return cookie and cookie.value

    def use(self, token):
        self.jar.update_cookies({"kahvehane_session": token}, URL(self.site.url))

    def forget_site(self):
        self.jar.clear_domain("127.0.0.1")

    async def request(self, method, path, body=None):
        async with Client(self.site.url, self.token) as client:
            return await client.request(method, path, body)

    async def open(self, address, method="GET", **options):
        async with (
            aiohttp.ClientSession(cookie_jar=self.jar, headers=ARRIVING) as session,
            session.request(method, URL(self.site.url).join(URL(address)), **options) as response,
        ):
            response.page = await response.text()
            return response

    async def way_back(self, purpose="sign_in", back="/account"):
        """Signs in at the provider if it asks, and returns the address to which it sends the browser."""
        address = URL("/oidc/start").with_query(purpose=purpose, back=back)
        while address.path != "/oidc/callback":
            form = {"subject": self.subject, "name": self.name} if "/interaction/" in address.path else None
            response = await self.open(address, "POST" if form else "GET", data=form, allow_redirects=False)
            assert "Location" in response.headers, response.page
            address = response.url.join(URL(response.headers["Location"]))
        return address

    async def sign_in(self, purpose="sign_in"):
        return await self.open(await self.way_back(purpose))
