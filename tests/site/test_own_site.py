"""A site of one's own: its name and documents, and who may come in. Each test adds a gateway."""

import asyncio
import re
from contextlib import asynccontextmanager

import aiohttp

from kahvehane.client import Client
from kahvehane_ops.local_servers.ports import free_port
from tests.support.moderation import appointed
from tests.support.people import PASSWORD, SUFFIXES, page
from tests.support.pure_table import refused
from tests.support.routes import routes_with
from tests.support.site import kahvehane

SIGNING_IN = {
    "/account",
    "/api/accounts",
    "/api/recovery",
    "/api/recovery/link",
    "/recover/{secret}",
    "/oidc/start",
    "/oidc/callback",
    "/api/sessions",
    "/join/{code}",
    "/language/{code}",
}
ITS_PAGE_NEEDS = {"/logo", "/site.css", "/style.css", "/site.webmanifest", "/static/{path}"}


@asynccontextmanager
async def gateway_with(site, **settings):
    port = free_port()
    async with site.replica("gateway", port=port, **settings):
        yield f"http://127.0.0.1:{port}"


async def test_a_members_only_site_answers_a_stranger_nothing_but_signing_in(site, members, guest, seats):
    member = members[0]
    old_guest = await guest()
    routes = list(routes_with(player=member.id, table=seats[0].table.id))

    async with gateway_with(site, access="members") as url, aiohttp.ClientSession(url) as http:

        async def is_shut_out(method, address, token=""):
            cookies = {"kahvehane_session": token}
            async with http.request(method, address, cookies=cookies, allow_redirects=False) as response:
                is_sent_to_sign_in = response.headers.get("Location", "").startswith("/account?back=")
                refusal = "no_operators_token" if address.startswith("/api/operator/") else "no_session"
                return is_sent_to_sign_in or response.headers.get("Kahvehane-Refusal") == refusal

        answered = {
            declared for method, declared, address, _ in routes if not await is_shut_out(method, address)
        }

        assert answered == SIGNING_IN | ITS_PAGE_NEEDS | {
            "/seasons/{season}/wall/{television}",
            "/readyz",
            "/tournaments/{tournament}/wall/{television}",
        }
        assert await is_shut_out("GET", "/no/such/page")
        assert await is_shut_out("GET", "/", old_guest.token)
        assert not await is_shut_out("GET", "/api/me/data", old_guest.token)
        async with Client(url) as returning:
            await returning.sign_in(member.name, PASSWORD)
            assert (await returning.view(seats[0].table.id)).seat is None
            assert not await is_shut_out("GET", "/", returning.token)


async def test_by_invitation_anyone_may_look_and_only_the_invited_register(site, member):
    moderator = await appointed(site, await member())
    made = await asyncio.to_thread(
        kahvehane, "moderate", "invite", "--uses", 2, "--data", site.data, text=True
    )
    code = re.fullmatch(f"{site.url}/join/(\\w+)\n", made.stdout)[1]
    revoked = (await moderator.request("POST", "/api/moderation/invitations", {"label": "Ali"}))["id"]
    await moderator.request("DELETE", f"/api/moderation/invitations/{revoked}")

    async with gateway_with(site, access="invitation") as url, Client(url) as stranger:

        async def register(invitation, name=None):
            async with Client(url) as client:
                return await client.register(name or f"Davetli {next(SUFFIXES)}", PASSWORD, invitation)

        assert (await stranger.player(moderator.id)).name == moderator.name
        with refused("invitation_needed"):
            await stranger.enter("Misafir")
        for invitation, refusal in [
            (None, "invitation_needed"),
            (revoked, "invitation_revoked"),
            ("0", "invitation_revoked"),
        ]:
            with refused(refusal):
                await register(invitation)
        with refused("name_taken"):  # which uses nothing up
            await register(code, moderator.name)

        answers = await asyncio.gather(*(register(code) for _ in range(4)), return_exceptions=True)

    assert sorted(getattr(each, "code", "in") for each in answers) == [
        "in",
        "in",
        *2 * ["invitation_revoked"],
    ]
    assert "artık geçerli değil" in await page(site, f"/join/{code}")


async def test_settings_alone_give_the_site_its_name_logo_colour_notice_and_documents(site, seats, tmp_path):
    (tmp_path / "logo.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    (tmp_path / "terms.md").write_text("# Koşullar\n\n<script>x</script> **Hile** yok.")
    (tmp_path / "terms.en.md").write_text("# The terms")
    settings = {
        "site_name": "Moda <Tavla>",
        "site_colour": "#1d3557",
        "site_notice": "Cuma <kapalı>",
        "site_contact": "ocak@example.org",
        "logo_file": tmp_path / "logo.svg",
        "terms_file": tmp_path / "terms.md",
        "address_days": 7,
    }

    async with gateway_with(site, **settings) as url, aiohttp.ClientSession(url) as http:

        async def get(path, **cookies):
            return await (await http.get(path, cookies=cookies)).text()

        for path in ("/", "/help/okey", "/no/such/page", "/board", f"/t/{seats[0].table.id}"):
            text = await get(path)
            for wanted in ("Moda &lt;Tavla&gt;</title>", "Cuma &lt;kapalı&gt;", 'src="/logo"', "/site.css"):
                assert wanted in text, (path, wanted)
            assert "Kahvehane<" not in text
        assert "&lt;script&gt;x&lt;/script&gt; <strong>Hile</strong>" in await get("/terms")
        assert "<h1>The terms</h1>" in await get("/terms", kahvehane_language="en")
        privacy = await get("/privacy", kahvehane_language="en")
        assert "only as a keyed hash</td><td>7 days" in privacy
        assert 'href="mailto:ocak@example.org"' in privacy
        assert (await (await http.get("/site.webmanifest")).json())["name"] == "Moda <Tavla>"
        assert "sandbox" in (await http.get("/logo")).headers["Content-Security-Policy"]
        assert "--baize:#" in await get("/site.css")
