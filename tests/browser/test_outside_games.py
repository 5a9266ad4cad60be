"""Games that `pip install` brings: the example, and two packages from tests/data."""

import asyncio
import json
import os
from functools import partial
from importlib import import_module
from pathlib import Path

import pytest
import schemathesis
from playwright.async_api import expect

from tests.support.packages import install_into
from tests.support.people import page, rewards_of
from tests.support.site import KAHVEHANE, Site, kahvehane
from tests.support.waiting import eventually

ROOT = Path(__file__).parents[2]
PACKAGES = [ROOT / "examples/pig", ROOT / "tests/data/games/coin", ROOT / "tests/data/games/variants"]


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    install_into(folder, *PACKAGES)
    return folder


@pytest.fixture(scope="module")
def site(tmp_path_factory, packages):
    command = ["env", f"PYTHONPATH={packages}", KAHVEHANE]
    with Site(tmp_path_factory.mktemp("extended") / "data", command, bot_pace_seconds=0) as site:
        yield site
    assert [line for log in site.logs().values() for line in log.splitlines() if '"error"' in line] == []


@pytest.fixture
def run(packages):
    async def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(packages)}
        return await asyncio.to_thread(kahvehane, *arguments, env=environment, text=True)

    return run


@pytest.fixture(scope="module")
def variants():
    with pytest.MonkeyPatch.context() as patch:
        for package in PACKAGES[1:]:  # the folders of the sources, which declare no entry points
            patch.syspath_prepend(package)
        return import_module("coin"), import_module("variants")


async def play_pig(client, table, browsers):
    """Each browser, by seat, rolls once and holds, until the table ends."""
    await expect(browsers[0]["#roll"]).to_be_enabled()
    while not (view := await client.view(table)).table.outcome:
        state = json.loads(bytes(view.game))
        if view.table.turn and state["mover"] < len(browsers):
            at = browsers[state["mover"]]
            await expect(at[".pig-board b"]).to_have_text([str(each) for each in state["scores"]])
            await at["#hold" if state["faces"] else "#roll"].click()
        await eventually(partial(has_moved_on, client, table, view.version))
    await expect(browsers[0]["#ended"]).to_be_visible()


async def has_moved_on(client, table, version):
    return (await client.view(table)).version > version


async def test_pig_is_on_the_front_page_and_is_played_rated_replayed_and_verified(
    site, members, person, run, tmp_path
):
    host = await person("/", client=members[0])
    await expect(host[".game h2"]).to_have_text(["Tavla", "Okey", "101 Okey", "Vidolu", "Pig"])
    await host.choose("pig")
    await expect(host["[name='tavla.length'] >> nth=0"]).to_be_hidden()
    await host.press("#host [value=friends]")
    await host.page.wait_for_url("**/t/*")
    table = host.page.url.rpartition("/")[2]
    await members[1].join(table)
    guest = await person(f"/t/{table}", client=members[1])
    await expect(host["#roll"]).to_have_text("Zar at")

    await play_pig(members[0], table, [host, guest])

    shares = (await rewards_of(members[0], table)).shares
    assert sorted(share.change for share in shares) == [-20, 20]
    await expect(host["#rewards"]).to_contain_text("1520")
    assert (await host.verdict())[0] == "yes"
    await host.page.keyboard.press("Escape")
    assert members[0].name in await page(site, "/board/pig")
    assert "Pig · " in await page(site, f"/p/{members[0].id}")

    scores = (await members[0].view(table)).table.outcome.scores
    replay = await person(f"/t/{table}/replay#999")
    await expect(replay[".pig-board b"]).to_have_text([str(each) for each in scores])

    (record := tmp_path / "record.json").write_bytes(await members[0].record(table))
    assert (await run("verify", record)).returncode == 0
    assert "Won by Seat" in (await run("replay", record, "--moves")).stdout
    forged = json.loads(record.read_bytes())
    roll = next(
        each["event"] for commit in forged["commits"] for each in commit["events"] if "face" in each["event"]
    )
    roll["face"] = roll["face"] % 6 + 1
    record.write_text(json.dumps(forged))
    assert "luck" in (await run("verify", record)).stdout
    assert (await host.verdict(on=forged))[0] == "no"


async def test_pigs_bot_plays_and_luck_comes_in_mid_turn(site, guest, person):
    client = await guest()
    at = await person("/", client=client)
    await at.play_computer("pig", "hard")
    await at.page.wait_for_url("**/t/*")
    table = at.page.url.rpartition("/")[2]

    await play_pig(client, table, [at])

    turns = await site.events(table, "turn_began")
    assert [each["seat"] for each in turns] == [n % 2 for n in range(len(turns))]
    assert len(await site.events(table, "rolled")) + len(await site.events(table, "held")) > len(turns)


async def toss(people, game, call):
    table = await people[0].host(game.name)
    for each in people[1:]:
        await each.join(table)

    async def play(client):
        async with client.connect(table, game) as seat:
            while turn := await seat.my_turn():
                await seat.send(call(0, turn=turn.number))

    await asyncio.gather(*map(play, people))
    return table


async def test_a_game_of_the_first_release_plays_and_no_page_minds_that_it_has_none(
    site, members, variants, run
):
    coin, _ = variants

    table = await toss(members, coin.COIN, coin.CallSide)

    assert sorted(share.won for share in (await rewards_of(members[0], table)).shares) == [False, True]
    await eventually(lambda: has_tables(members[0]))
    assert "Coin · " in await page(site, "/", members[0])
    assert "Burada bir şey yok" in await page(site, f"/t/{table}")
    assert (await run("audit", "--data", site.data, "--table", table)).returncode == 0
    schemathesis.openapi.from_dict(await members[0].request("GET", "/api/openapi.json")).validate()


async def has_tables(client):
    return (await client.my_tables()).tables


async def test_rulesets_share_a_referee_and_name_their_pool_and_their_teams(site, member, variants, run):
    coin, rulesets = variants
    people = [await member() for _ in range(4)]

    pooled = await toss(people[:2], rulesets.SAME_COIN, coin.CallSide)
    in_teams = await toss(people, rulesets.TEAM_COIN, coin.CallSide)

    await rewards_of(people[0], pooled)
    first, second, third, fourth = [share.change for share in (await rewards_of(people[0], in_teams)).shares]
    assert (abs(first), second, third, fourth) == (20, -first, first, -first)
    careers = (await people[0].request("GET", f"/api/players/{people[0].id}/profile"))["careers"]
    assert [career["game"] for career in careers if career["ratings"]] == ["coin", "teamcoin"]
    assert "samecoin" not in site.pids()
    assert (await run("audit", "--data", site.data, "--player", people[0].id)).returncode == 0
