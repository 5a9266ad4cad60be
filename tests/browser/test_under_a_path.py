"""A site under a path of a portal, behind the Caddy that `server-files` sets up, with Pig installed."""

import asyncio
import json
import re
from contextlib import suppress

import aiohttp
import pytest
import segno
from playwright.async_api import expect

from kahvehane.config import installed
from kahvehane_okey.rules import Leave
from kahvehane_ops.local_servers.ports import free_port
from kahvehane_tavla.rules import ResignMatch
from tests.browser.test_outside_games import ROOT, play_pig
from tests.commands.test_one_server import settings_in
from tests.support import browsers, conda_forge
from tests.support.caddy import caddy_running
from tests.support.okey import seated
from tests.support.packages import install_into
from tests.support.playing import match_between, play_turn
from tests.support.push import push_service
from tests.support.site import KAHVEHANE, Site, kahvehane
from tests.support.tournaments import organised
from tests.support.waiting import eventually

BASE = "/kent/oyun"
OWN_FILES = {
    "header": '<nav style="color: rgb(1, 2, 3)"><a href="/haber" class="portal">Şehir</a></nav>\n',
    "footer": "<p>Büyükşehir</p>\n",
    "style": "#site-footer { color: rgb(4, 5, 6) }\n",
}
LINKS = "[...document.querySelectorAll('a[href]:not(.portal, #to-portal)')].map(each => each.href)"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """`url` leads straight to the gateway, and `public_url` through Caddy."""
    home = tmp_path_factory.mktemp("portal")
    install_into(home / "packages", ROOT / "examples/pig")
    address = f"localhost:{free_port()}{BASE}"
    written = kahvehane("server-files", address, "--port", free_port(), cwd=home)
    assert written.returncode == 0, written.stderr
    settings = settings_in(home / "server") | {"bot_pace_seconds": 0, "push_services": "http://127.0.0.1:*"}
    for name, text in OWN_FILES.items():
        (home / name).write_text(text, "utf-8-sig", newline="\r\n")
        settings[f"{name}_file"] = home / name
    caddy = conda_forge.fetched("caddy", "caddy")  # Debian's 2.6 now and then stalls an HTTP/2 connection
    command = ["env", f"PYTHONPATH={home / 'packages'}", KAHVEHANE]
    with (
        Site(home / "data", command, **settings) as site,
        caddy_running(home / "server/Caddyfile", home, caddy),
    ):
        site.url += BASE
        site.public_url = f"https://{address}"
        yield site


@pytest.fixture(scope="module")
async def browser(playwright, site):
    """A context's `ignore_https_errors` does not reach a service worker."""

    async def answers():
        with suppress(aiohttp.ClientError):
            async with (
                aiohttp.ClientSession() as http,
                http.get(f"{site.public_url}/readyz", ssl=False) as got,
            ):
                return got.ok

    await eventually(answers)
    options = [*browsers.OPTIONS, "--ignore-certificate-errors"]
    async with await playwright.chromium.launch(executable_path=browsers.chromium(), args=options) as browser:
        yield browser


@pytest.fixture
async def visit(site, person):
    """Opens a path within the site. A request or a link that leaves the site's path fails the test."""
    addresses = []
    pages = []

    async def arrive(path, client=None, **options):
        at = await person("about:blank", client=client, url=f"{site.public_url}/", **options)
        at.page.context.on("request", lambda request: addresses.append(request.url))
        at.page.on("websocket", lambda socket: addresses.append(socket.url.replace("wss:", "https:")))

        async def go(path):
            addresses.extend(await at.page.evaluate(LINKS))
            assert (await at.page.goto(site.public_url + path)).ok

        at.go = go
        pages.append(at.page)
        await go(path)
        return at

    yield arrive
    for page in pages:
        addresses.extend(await page.evaluate(LINKS))
    fetched = {each for each in addresses if each.startswith("http")}
    assert fetched
    assert {each for each in fetched if not each.startswith(f"{site.public_url}/")} == set()


async def test_a_stranger_finds_the_portals_frame_opens_a_table_and_registers(site, visit):
    at = await visit("/")
    await expect(at["#site-header nav"]).to_have_css("color", "rgb(1, 2, 3)")
    await expect(at["#site-header a"]).to_have_attribute("href", "/haber")
    await expect(at["#site-footer"]).to_have_css("color", "rgb(4, 5, 6)")
    await expect(at["[property='og:image']"]).to_have_attribute(
        "content", f"{site.public_url}/static/common/preview.jpg"
    )

    await at.choose("tavla")
    await at.press("#host [value=friends]")

    await expect(at["#invitation"]).to_have_value(re.compile(f"^{site.public_url}/t/"))
    await expect(at["#site-header, #site-footer, [href$='/style.css']"]).to_have_count(0)
    await expect(at["#to-portal"]).to_have_attribute("href", site.public_url.removesuffix(BASE) + "/")
    table = at.page.url
    await at.go(f"/account?register&back={table.removeprefix(site.public_url)}")
    await at["#register [name=name]"].fill("Yolcu")
    await at["#register [name=password]"].fill("şeş beş düşeş")
    await at.press("#register .primary")
    await at.press("dialog[open] .primary")
    await at.page.wait_for_url(table)
    await at.press("#open-menu")
    await at.press("#menu [lang=en]")
    await expect(at["html"]).to_have_attribute("lang", "en")
    assert at.page.url == table
    assert [each["path"] for each in await at.page.context.cookies()] == [BASE, BASE]
    assert {key.split()[0] for key in await at.page.evaluate("Object.keys(localStorage)")} == {BASE}
    for path in ("/account", "/inbox", "/friends", "/clubs", "/board", "/ranking/tavla", "/dice", "/privacy"):
        await at.go(path)
    for path in ("/help/tavla", "/help/okey", "/tavla/study", "/tavla/analysis", "/tavla/practice"):
        await at.go(path)


@pytest.mark.parametrize("name", ["tavla", "backgammon"])
async def test_a_match_on_a_board_is_verified_replayed_and_checked_offline(
    site, members, visit, name, tmp_path
):
    async with match_between(*members, installed.game(name)) as seats:
        table = seats[0].table.id
        at = await visit(f"/t/{table}", members[0])
        await expect(at[".checker"]).to_have_count(30)
        await play_turn(seats)
        await seats[1].send(ResignMatch())

    assert (await at.verdict())[0] == "yes"
    for kind, file in (("record", "record.json"), ("verifier", "verifier.html")):
        async with at.page.expect_download() as download:
            await at.press(f"#save-{kind}")
        await (await download.value).save_as(tmp_path / file)
    await at.go(f"/t/{table}/replay")
    await expect(at["#turns li"].first).to_be_visible()
    await at.go(f"/t/{table}/review")
    await at.page.goto((tmp_path / "verifier.html").as_uri())
    await at["#record"].set_input_files(tmp_path / "record.json")
    await expect(at[".verdict"]).to_have_attribute("data-verdict", "yes")
    replayed = await asyncio.to_thread(kahvehane, "replay", "--moves", f"{site.url}/t/{table}")
    assert replayed.returncode == 0, replayed.stderr


@pytest.mark.parametrize("name", ["okey", "yuzbir"])
async def test_a_match_with_tiles_is_dealt_left_and_replayed(guest, visit, name):
    people = [await guest() for _ in range(4)]
    table = await people[0].host(name)
    at = await visit(f"/t/{table}", people[0])

    async with seated(people, table, installed.game(name)) as seats:
        await expect(at[".tile"].first).to_be_visible()
        for seat in seats:
            await seat.send(Leave())

    assert (await at.verdict())[0] == "yes"
    await at.go(f"/t/{table}/replay")
    await expect(at["#turns li"].first).to_be_visible()


async def test_pig_plays_with_templates_that_know_of_no_path(guest, visit):
    client = await guest()
    at = await visit("/", client)
    await at.play_computer("pig", "hard")
    await at.page.wait_for_url("**/t/*")
    table = at.page.url.rpartition("/")[2]

    await play_pig(client, table, [at])

    await at.go(f"/t/{table}/replay")
    await expect(at["#turns li"].first).to_be_visible()


async def test_a_push_is_subscribed_to_sent_and_shown_by_a_worker_under_the_path(site, members, visit):
    me, rival = members
    at = await visit("/friends", me, permissions=["notifications"])
    devtools = await at.page.context.new_cdp_session(at.page)
    manifest = json.loads((await devtools.send("Page.getAppManifest"))["data"])
    assert {manifest[name] for name in ("id", "scope", "start_url")} == {f"{BASE}/"}
    assert all(icon["src"].startswith(f"{BASE}/static/") for icon in manifest["icons"])
    workers = []
    devtools.on("ServiceWorker.workerRegistrationUpdated", lambda seen: workers.extend(seen["registrations"]))
    await devtools.send("ServiceWorker.enable")
    # Chromium itself would subscribe at Google's push service.
    subscribe = """async ([script, made]) => {
        PushManager.prototype.subscribe = async () => ({ toJSON: () => made });
        await (await import(script)).subscribe();
    }"""
    shown = "navigator.serviceWorker.ready.then(r => r.getNotifications()).then(all => all.map(n => n.data))"

    async with push_service() as service:
        await at.page.evaluate(subscribe, [f"{BASE}/static/inbox/push.js", service.subscription()])
        table = await rival.host("tavla", {"clock": "3d"}, challenge=me.name)
        [sent] = await eventually(lambda: service.received)

    async def delivered():
        push = {"origin": site.public_url.removesuffix(BASE), "registrationId": workers[0]["registrationId"]}
        await devtools.send("ServiceWorker.deliverPushMessage", push | {"data": json.dumps(sent["message"])})
        return await at.page.evaluate(shown)

    assert await eventually(delivered) == [f"{site.public_url}/t/{table}"]
    assert workers[0]["scopeURL"] == f"{site.public_url}/"


async def test_a_tournaments_links_and_widgets_lead_under_the_path(site, members, visit):
    tournament = await organised(members[0], members)
    link = f"{site.public_url}/tournaments/{tournament}"

    at = await visit(f"/tournaments/{tournament}/wall", members[0])

    drawn = re.findall(r' d="([^"]+)"', segno.make(link).svg_inline(omitsize=True, border=2, light="#fff"))
    await expect(at["figure path"].last).to_have_attribute("d", drawn[-1])
    await at.go(f"/tournaments/{tournament}")
    calendar = await at.page.evaluate("fetch(document.querySelector('[href$=calendar]')).then(r => r.text())")
    assert link in calendar.replace("\r\n ", "")
    for widget in ("board", "tables"):
        await at.go(f"/widgets/{widget}")
    await at.go("/privacy")
    frame = "src => document.body.prepend(Object.assign(document.createElement('iframe'), { src }))"
    await at.page.evaluate(frame, f"{BASE}/widgets/tournament/{tournament}")
    await at.page.frame_locator("iframe").locator("footer .button").click()
    await at.page.wait_for_url(link)


async def test_the_api_names_its_server_and_the_doctor_finds_the_path(site, guest, browser):
    described = await (await guest()).request("GET", "/api/openapi.json")
    examined = await asyncio.to_thread(kahvehane, "doctor", "--json", "--data", site.data)

    assert described["servers"] == [{"url": site.public_url}]
    found = {each["check"]: each["advice"] for each in map(json.loads, examined.stdout.splitlines())}
    assert not found["path"]
