import re

from playwright.async_api import expect

from tests.support.browsing import PHONE


async def test_a_match_against_the_computer_with_hints_is_verified_and_reviewed(person):
    ayse = await person("/", PHONE, reduced_motion="reduce")
    await ayse.choose("tavla", "computer")
    await ayse["[name='tavla.length'][value='1']"].check()
    await ayse["#name"].fill("Ayşe")
    await ayse.press("#host [data-for-game=tavla] [value=easy]")
    await expect(ayse["#far .name"]).to_have_text("Fincan")
    await expect(ayse["#far .guest"]).to_have_text("bilgisayar · kolay")

    turn = ""
    while (turn := await ayse.next_turn(after=turn)) != "ended":
        if await ayse.points("source"):
            await ayse.page.keyboard.press("h")
            await expect(ayse[".arrow"].first).to_be_visible()
            await ayse.press("#confirm")

    assert (await ayse.verdict())[0] == "yes"
    await ayse.press("#verifier header button")
    await ayse.press("#review-link")
    await expect(ayse["#shares"]).to_contain_text(re.compile("zar", re.IGNORECASE))
    await expect(ayse["#seat-1 .expected"]).to_have_text(re.compile(r"\d"))
    await ayse.press("#seat-1 .mistakes button >> nth=0")
    await expect(ayse["#roll"]).to_contain_text("Fincan (bilgisayar)")
    await expect(ayse[".arrow.better"].first).to_be_visible()
    place = await ayse["#place"].inner_text()
    await ayse.page.keyboard.press("ArrowRight")
    await expect(ayse["#place"]).not_to_have_text(place)


async def test_two_taps_seat_a_stranger_and_only_practice_has_hints(person, opposite):
    visitor = await person("/")
    await visitor.play_computer("tavla", "hard")
    await visitor.has_turn()
    await visitor.press("#advise")
    await expect(visitor["#confirm"]).to_be_enabled()

    white, _ = await opposite()
    await expect(white["#undo"]).to_be_visible()
    await expect(white["#advise"]).to_be_hidden()
