"""What the pages of other sites may do. Each test adds a gateway."""

import aiohttp
import pytest

from tests.site.test_own_site import gateway_with
from tests.support.waiting import eventually

PORTAL = "https://portal.example"


@pytest.mark.parametrize("path", ["", "/oyun"])
async def test_an_allowed_origin_reads_as_a_stranger_and_any_other_is_told_why_not(site, member, path):
    me = await member()
    settings = {"allowed_origins": "https://Portal.example:443/, http://b.example"}
    settings["public_url"] = f"https://games.example{path}"

    async with gateway_with(site, **settings) as url, aiohttp.ClientSession() as http:

        async def ask(origin, address, method="GET", **headers):
            headers |= {"Origin": origin, "Cookie": f"kahvehane_session={me.token}"}
            async with http.request(method, url + path + address, headers=headers) as response:
                assert "Access-Control-Allow-Credentials" not in response.headers
                answer = response.status, response.headers.get("Access-Control-Allow-Origin")
                return answer, await response.text()

        assert (await ask("https://games.example", "/api/me"))[0] == (200, None)
        assert (await ask(PORTAL, "/api/tables"))[0] == (200, PORTAL)
        assert (await ask(PORTAL, "/api/me"))[0] == (401, PORTAL)
        assert me.name not in (await ask(PORTAL, "/session"))[1]
        for method, status in (("GET", 204), ("POST", 403)):
            asked = {"Access-Control-Request-Method": method}
            assert (await ask(PORTAL, "/api/tables", "OPTIONS", **asked))[0] == (status, PORTAL)
        assert "may only read" in (await ask(PORTAL, "/api/me/lookouts", "POST"))[1]
        assert "may only read" in (await ask(PORTAL, "/api/news", Upgrade="websocket"))[1]
        for other in ("https://portal.example.org", "http://portal.example", "null"):
            answer, text = await ask(other, "/api/tables")
            assert (answer, "not in the site's allowed_origins" in text) == ((403, None), True)
        async with http.get(f"{url}{path}/") as response:
            assert (
                f"frame-ancestors {PORTAL} http://b.example;" in response.headers["Content-Security-Policy"]
            )


async def test_under_a_path_the_guards_hold_and_widgets_show_a_member_nothing(site, member):
    me = await member()
    # The second is that of a site at the root of the same origin.
    cookies = {"Cookie": f"kahvehane_session={me.token}; kahvehane_session=another"}

    async with (
        gateway_with(site, access="members", public_url="https://games.example/oyun") as url,
        aiohttp.ClientSession(url) as http,
    ):

        async def ask(address, headers=cookies):
            async with http.get(address, headers=headers, allow_redirects=False) as response:
                return response.headers.get("Location") or response.status

        assert await ask("/oyun/api/me") == 200
        assert await ask("/oyun/api/moderation/reports") == await ask("/oyun/moderation") == 403
        assert await ask("/oyun/widgets/board") == await ask("/oyun/widgets/tables") == 401
        assert await ask("/oyun/clubs", {}) == "/oyun/account?back=/clubs"
        assert await ask("/oyun?club=a", {}) == "/oyun/?club=a"
        assert await ask("/oyun/language/en?back=/../news") == "/oyun/"
        assert await ask("/api/me") == await ask("/oyunlar/") == 404

        async def is_ready():
            return await ask("/readyz", {}) == await ask("/oyun/readyz", {}) == 200

        await eventually(is_ready)
