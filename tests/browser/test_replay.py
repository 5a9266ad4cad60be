import json
import re

from playwright.async_api import expect

from kahvehane_tavla.rules import ResignMatch
from tests.support.browsing import PHONE
from tests.support.okey import play_plainly, seated
from tests.support.playing import match_between, play_turn


async def test_a_match_is_replayed_by_key_list_scrub_link_and_autoplay_and_joins_the_review(players, person):
    async with match_between(*players) as seats:
        at = await person(f"/t/{seats[0].table.id}", client=players[0], reduced_motion="reduce")
        for _ in range(5):
            await play_turn(seats)
        await seats[1].send(ResignMatch())
    await expect(at["#ended"]).to_be_visible()
    ending = await at.position()

    await at.press("#replay-link")
    await expect(at["#now small"]).to_have_text("0 / 6")
    opening = await at.position()
    await at.page.keyboard.press("End")
    await expect(at["#now"]).to_contain_text(re.compile("Mehmet.?maçtan çekildi"))
    assert await at.position() == ending != opening
    await at.page.keyboard.press("ArrowLeft")
    await expect(at.page).to_have_url(re.compile("#5$"))
    await at.press("#turns button >> nth=1")
    await expect(at["#turns [aria-current] time"]).to_have_text(re.compile(r"\d sn"))
    await at["#scrub"].fill("4")
    await at.press("#play")
    await expect(at["#now small"]).to_have_text("6 / 6")

    await at.page.goto(f"/t/{seats[0].table.id}/replay#3")
    await expect(at["#now small"]).to_have_text("3 / 6")
    await at.press("#review-link")
    await expect(at["#place"]).to_contain_text("Hamle 3/5")
    await at.press("#later")
    await at.press("#replay-link")
    await expect(at["#now small"]).to_have_text("4 / 6")


async def test_an_okey_replay_shows_four_racks_or_one_seats_view(players, person):
    table = await players[0].host("okey", against="easy")
    async with seated(players[:1], table) as [seat]:
        await seat.my_turn()
        dealt = seat.game.rack
        await play_plainly(seat)
    at = await person(f"/t/{table}/replay", PHONE)
    await expect(at["#racks .tile"]).to_have_count(57)

    await at["#viewpoint"].select_option("0")

    assert sorted(
        await at["#racks .tile"].evaluate_all("all => all.map(each => each.dataset.tile)")
    ) == sorted(dealt)
    assert not any(
        re.search(r"\d çekti", row)
        for row in await at["#turns button:has-text('(bilgisayar)')"].all_inner_texts()
    )
    await at.press("#last")
    await expect(at["#now"]).to_contain_text(re.compile("bitti|berabere"))


async def test_the_verifier_says_no_to_an_ending_that_is_not_the_one_that_was_shown(players, person):
    async with match_between(*players) as seats:
        at = await person(f"/t/{seats[0].table.id}", client=players[0], reduced_motion="reduce")
        await expect(at["body"]).to_have_attribute("data-phase", "playing")
        await play_turn(seats)
        await seats[1].send(ResignMatch())
    record = json.loads(await players[0].record(seats[0].table.id))
    assert (await at.verdict(on=record))[0] == "yes"
    [ending] = [
        e["event"]
        for commit in record["commits"]
        for e in commit["events"]
        if e["event"]["type"] == "forfeited"
    ]
    ending["reason"] = "timeout"

    verdict, words = await at.verdict(on=record)

    assert (verdict, "kayıtta olmayan bir hamle" in words) == ("no", True)
