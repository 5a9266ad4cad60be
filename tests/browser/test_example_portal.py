"""examples/portal, started as its docs say: a real provider, a real Caddy, and the games under a path."""

import os
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import aiohttp
import pytest
from playwright.async_api import expect

from kahvehane.client import Client
from kahvehane_gateway.http.context import SESSION_COOKIE
from kahvehane_ops.local_servers.ports import free_port
from kahvehane_tavla.rules import TAVLA, ResignMatch
from tests.support.browsing import PHONE
from tests.support.caddy import systems_caddy
from tests.support.pure_table import refused
from tests.support.site import KAHVEHANE, children_of, kahvehane
from tests.support.waiting import eventually

PORTAL = Path(__file__).parents[2] / "examples/portal"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    data = tmp_path_factory.mktemp("portal")
    ports = {name: str(free_port()) for name in ("PORT", "PORTAL_PORT", "GAMES_PORT")}
    path = f"{KAHVEHANE.parent}:{os.environ['PATH']}"
    environment = os.environ | ports | {"DATA": str(data), "CADDY": str(systems_caddy()), "PATH": path}
    environment["KAHVEHANE_REWARD_EARLY_TURNS"] = "0"  # so that a resignation counts
    with subprocess.Popen([PORTAL / "start"], env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            awaited = {"The portal is open", "Kahvehane is open"}
            while awaited:
                line = process.stdout.readline()
                assert line, "the example did not start"
                awaited = {each for each in awaited if each not in line}
            origin = f"http://127.0.0.1:{ports['PORT']}"
            yield SimpleNamespace(origin=origin, url=f"{origin}/oyunlar", data=data, pid=process.pid)
        finally:
            process.terminate()
            process.communicate(timeout=60)


@contextmanager
def portal_killed(site):
    """Gives a function that starts it again."""
    [pid] = [
        each for each in children_of(site.pid) if b"server.js" in Path(f"/proc/{each}/cmdline").read_bytes()
    ]
    variables = Path(f"/proc/{pid}/environ").read_text().strip("\0").split("\0")
    environment = dict(each.split("=", 1) for each in variables)
    os.kill(int(pid), signal.SIGKILL)
    started = []

    def start():
        command = ["node", PORTAL / "server.js"]
        started.append(subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True))
        assert any("The portal is open" in line for line in started[0].stdout)

    try:
        yield start
    finally:
        for process in started:
            process.terminate()
            process.communicate()


async def sign_in_at_portal(visitor, name):
    await visitor["[name=name]"].fill(name)
    await visitor["[name=password]"].fill("şehrin parolası")
    await visitor.press("form .primary")


async def at_portal(site, person, name):
    visitor = await person("/", PHONE, url=site.origin)
    await visitor.press("#sign-in")
    await sign_in_at_portal(visitor, name)
    await expect(visitor["#points"]).to_have_text("0")
    return visitor


async def test_a_member_is_erased_after_signing_in_afresh_and_stays_signed_out(site, person):
    member = await at_portal(site, person, "Zeynep Kaya")
    await member.press("#play")
    await expect(member[".portal-bar"]).to_be_visible()
    await member.press("a.me.named")
    await expect(member["input[type=password]"]).to_have_count(0)

    await member.press("#erasing summary")
    await member.press("#erasing .by-provider")
    await sign_in_at_portal(member, "Zeynep Kaya")
    await member.press("#erase .primary")

    await expect(member["a.me"]).to_have_text("Giriş yap")
    await member.press("a.me")
    await expect(member["main form"]).to_have_count(0)
    await member.press("#provider .primary")
    await expect(member["a.me"]).to_have_text("Zeynep Kaya")
    exported = kahvehane("moderate", "export", "Zeynep Kaya", "--data", site.data / "games", text=True)
    assert '"Zeynep Kaya"' in exported.stdout

    await member.press(".portal-name")
    await member.press("#sign-out button")
    await expect(member["#sign-in"]).to_be_visible()
    await member.page.goto(site.url)
    await expect(member["a.me"]).to_have_text("Giriş yap")
    async with Client(site.url) as program:
        with refused("passwords_off"):
            await program.register("Zeynep", "uzun bir parola")


async def test_a_member_follows_a_link_plays_with_no_form_and_gets_points_once_though_the_portal_was_down(
    site, person, guest
):
    member = await at_portal(site, person, "Mehmet Yılmaz")
    await expect(member.page.frame_locator("iframe").locator("h1")).to_be_visible()
    host = await guest()
    other = await at_portal(site, person, "Ayşe Demir")
    await other.press("#play")
    await expect(other["a.me"]).to_have_text("Ayşe Demir")
    [host.token] = [
        each["value"] for each in await other.page.context.cookies() if each["name"] == SESSION_COOKIE
    ]
    await other.page.goto("about:blank")
    table = await host.host("tavla", {"length": 1})

    await member.page.goto(f"{site.url}/t/{table}")
    await expect(member["#join input:visible"]).to_have_count(0)
    await member.press("#join .primary")

    async with host.connect(table, TAVLA) as seat:
        await expect(member["body"]).to_have_attribute("data-phase", "playing")
        await host.host("tavla", challenge="Mehmet Yılmaz")
        with portal_killed(site) as start_again:
            await seat.send(ResignMatch())
            await expect(member["#ending-title"]).to_be_visible()
            await eventually(lambda: "/sonuclar" in (site.data / "caddy.log").read_text())
            start_again()

            await member.page.goto("/")
            await member.press("#sign-in")
            await sign_in_at_portal(member, "Mehmet Yılmaz")
            await expect(member["#points"]).to_be_visible()

            async def has_points():
                await member.page.reload()
                return await member["#points"].text_content() != "0"

            await eventually(has_points)
            await expect(member["#points"]).to_have_text("10")
            await expect(member["#play"]).to_have_text("Sıra sende: 1")
            async with aiohttp.request("POST", f"{site.origin}/sonuclar", json={}) as unsigned:
                assert unsigned.status == 400
