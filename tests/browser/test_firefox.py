"""A game of each kind, and the verifier, in Firefox."""

import asyncio
import json

import aiohttp
import pytest

from tests.support import firefox
from tests.support.forgeries import KEYS, TAVLA_RECORD, a_die
from tests.support.okey import play_plainly, seated

ENDED = 'document.getElementById("ended").hidden === false'
CONTROLS = 'document.getElementById("controls").dataset'
VERDICT = 'document.querySelector(".verdict")?.dataset.verdict'
SOURCES = '[...document.querySelectorAll(".point.source")].map((each) => Number(each.dataset.point))'


@pytest.fixture(scope="module")
async def running_firefox(tmp_path_factory):
    async with firefox.launch(tmp_path_factory.mktemp("firefox")) as tab:
        yield tab


@pytest.fixture
def tab(running_firefox):
    yield running_firefox
    assert running_firefox.errors == []


async def sit(tab, site, player, table):
    await tab.set_cookie("kahvehane_session", player.token)
    await tab.goto(f"{site.url}/t/{table}")


async def verdict(tab):
    while not await tab.evaluate('document.getElementById("verifier").open'):
        await tab.click("#verify")  # a sheet that has just opened ignores a click, as half of a double one
    return await tab.until(VERDICT)


async def test_a_game_of_tavla_is_played_and_verified(tab, site, guest):
    ayse = await guest("Ayşe")
    await sit(tab, site, ayse, await ayse.host("tavla", {"length": 1}, against="easy"))

    turn = ""
    while (
        turn := await tab.until(f"{ENDED} ? 'end' : {CONTROLS}.turn !== '{turn}' && {CONTROLS}.turn")
    ) != "end":
        if not await tab.evaluate(SOURCES):
            continue  # a roll that cannot be played passes by itself
        while sources := await tab.evaluate(SOURCES):
            point = max(sources)
            await tab.click(f".point[data-point='{point}']", down=0.35 if point > 12 else 0.65)
        await tab.click("#confirm")

    assert await verdict(tab) == "yes"
    assert await tab.evaluate('document.querySelectorAll(".rolls li").length') > 20


async def test_a_hand_of_okey_is_played_and_verified(tab, site, guest):
    ayse, *others = [await guest(name) for name in ("Ayşe", "Mehmet", "Zeynep", "Can")]
    table = await ayse.host("okey")
    await sit(tab, site, ayse, table)

    discards = 0
    async with seated(others, table) as programs:
        playing = asyncio.gather(*map(play_plainly, programs))
        while (step := await tab.until(f"{ENDED} ? 'end' : {CONTROLS}.step")) != "end":
            if step == "draw":
                await tab.click("#pile")
                await tab.until('document.querySelectorAll("#rack .tile").length === 15')
            else:
                await tab.click("#rack .slot:has(.tile:not(.wild))")
                await tab.click("#discard")
                discards += 1
                await tab.until(f'document.getElementById("count-0").textContent === "{discards}"')
        await playing

    assert discards >= 12
    assert await verdict(tab) == "yes"


async def test_the_saved_verifier_accepts_a_record_and_refuses_a_changed_one(tab, site, tmp_path):
    forged = json.loads(json.dumps(TAVLA_RECORD))
    a_die(forged)
    for name, content in {"keys": {"keys": KEYS}, "true": TAVLA_RECORD, "forged": forged}.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(content))
    async with aiohttp.request("GET", f"{site.url}/verifier.html") as response:
        (tmp_path / "verifier.html").write_bytes(await response.read())
    await tab.goto((tmp_path / "verifier.html").as_uri())

    await tab.choose_file("#keys", tmp_path / "keys.json")
    await tab.choose_file("#record", tmp_path / "true.json")
    assert await tab.until(VERDICT) == "yes"
    await tab.choose_file("#record", tmp_path / "forged.json")
    await tab.until(f"{VERDICT} === 'no'")
