"""A first game with the guide, by somebody who does only what it says."""

import pytest
from playwright.async_api import expect

from tests.support.browsing import PHONE, Person

LESSON = "#guide [data-lesson]:not([hidden])"
TOO_LONG = """(guide) => {
    const lessons = [...guide.querySelectorAll("[data-lesson]")];
    return lessons.filter((lesson) => {
        for (const each of lessons) each.hidden = each !== lesson;
        return lesson.offsetHeight > guide.clientHeight;
    }).map((lesson) => lesson.dataset.lesson);
}"""


async def read(at, *lessons):
    for lesson in lessons:
        await expect(at[LESSON]).to_have_attribute("data-lesson", lesson)
        await at["#understood"].press("Enter")


async def guided(person, game):
    at = await person("/", PHONE, reduced_motion="reduce")
    await at.learn(game)
    await expect(at[LESSON]).to_have_attribute("data-lesson", "goal")
    return at


async def test_tavla_is_learnt_from_the_first_move_to_bearing_off(person):
    at = await guided(person, "tavla")
    await read(at, "goal")
    await expect(at[".point[data-explained]"]).to_have_count(6)
    await at.page.reload()
    await read(at, "way")

    turn, met = "", []
    while (turn := await at.next_turn(after=turn)) != "ended":
        met.append(await at[LESSON].get_attribute("data-lesson"))
        if await at.points("source"):
            await at.page.keyboard.press("h")
            await expect(at["#confirm"]).to_be_enabled()
            met.append(await at[LESSON].get_attribute("data-lesson"))
            await at.press("#confirm")

    assert met[:2] == ["move", "confirm"]
    assert met.count("move") == met.count("confirm") == 1
    if not await at.checkers(0, 0).count():
        await read(at, "none-off")
    await read(at, "end")
    await expect(at["#guide"]).to_be_hidden()


async def test_the_guide_is_there_on_coming_back_and_tells_a_loser_with_none_off_how_to_bear_off(person):
    at = await guided(person, "tavla")
    await read(at, "goal")
    table = at.page.url.removesuffix("?guide")
    await at.page.close()

    at = Person(await at.page.context.new_page(), touch=True)
    await at.page.goto(table, wait_until="commit")

    await read(at, "way")
    for button in ("#open-menu", "#resign-match", "#question-yes"):
        await at[button].press("Enter")
    await read(at, "none-off", "end")
    await expect(at["#guide"]).to_be_hidden()


@pytest.mark.parametrize("game", ["okey", "yuzbir"])
async def test_okey_and_101_teach_sorting_drawing_and_discarding(person, game):
    at = await guided(person, game)
    await read(at, "goal", "groups", "okey")
    await at.press("#by-groups[data-explained]")

    met = set()
    while not {"draw", "discard"} <= met:
        step = await at.next_step()
        while (lesson := await at[LESSON].get_attribute("data-lesson")) not in (step, ""):
            await read(at, lesson)
        met.add(lesson)
        if step == "draw":
            await at.press("#pile[data-explained]")
        else:
            await at.press("#rack .slot:not(.playable):has(.tile:not(.wild)) >> nth=-1")
            await at.press("#discard")
        await expect(at[LESSON]).not_to_have_attribute("data-lesson", step)


@pytest.mark.parametrize("game", ["tavla", "okey", "yuzbir"])
async def test_every_lesson_fits_the_smallest_phone_and_a_skipped_guide_stays_away(person, game):
    at = await guided(person, game)
    await at.page.set_viewport_size({"width": 320, "height": 568})
    for language in ("tr", "en"):
        await at.page.context.add_cookies(
            [{"name": "kahvehane_language", "value": language, "url": at.page.url.split("/t/")[0]}]
        )
        await at.page.reload()
        await expect(at["#understood"]).to_be_visible()
        assert await at["#guide"].evaluate(TOO_LONG) == []

    await at.press("#skip-guide")
    await at.page.reload()

    await expect(at[".avatar"].first).to_be_visible()
    await expect(at["#guide"]).to_have_count(0)
