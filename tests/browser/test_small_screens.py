"""Nothing spills, hides or shrinks past reading, on the smallest phones."""

from playwright.async_api import expect

from kahvehane_okey.rules import OKEY
from tests.support.browsing import PHONE
from tests.support.offline_table import FAR_AHEAD, OfflineTable
from tests.support.okey import GROUPS, INDICATOR, holding, seated
from tests.support.planting import rewrite, store

SIZES = [(320, 568), (375, 553), (360, 560), (640, 360), (844, 390)]
OUTSIDE_THE_FELT = """() => {
    const felt = document.querySelector(".felt").getBoundingClientRect();
    const spills = ({ left, right, top, bottom }) =>
        left < felt.left || right > felt.right || top < felt.top || bottom > felt.bottom;
    const parts = [...document.querySelectorAll(".plate, .heap, #middle")];
    return parts.filter((part) => spills(part.getBoundingClientRect())).map((part) => part.id);
}"""
TOO_SMALL = """() => [...document.querySelectorAll("main :not(.tile, .tile *)")]
    .filter((each) => each.checkVisibility() && !each.children.length && each.textContent.trim())
    .filter((each) => parseFloat(getComputedStyle(each).fontSize) < 11)
    .map((each) => each.outerHTML)"""


async def test_the_okey_table_and_its_replay_fit(site, guest, person):
    people = [await guest("Abdurrahmangazioğlu") for _ in range(4)]
    table = await people[0].host("okey", {"points": 6})
    async with seated(people, table):
        await rewrite(site, table, lambda state: holding(state, f"{GROUPS} {INDICATOR}"), seat=0)
    ended = await store(
        site, OfflineTable(OKEY, 77, [each.id for each in people], FAR_AHEAD).play().revealed()
    )
    at = await person(f"/t/{table}", PHONE, people[0], reduced_motion="reduce")

    for ready, then in [("#show", f"/t/{ended}/replay#30"), ("#count-0", "/")]:
        await expect(at[ready]).to_be_visible()
        for width, height in SIZES:
            await at.page.set_viewport_size({"width": width, "height": height})
            assert await at.page.evaluate(OUTSIDE_THE_FELT) == [], (ready, width)
            assert await at.page.evaluate(TOO_SMALL) == [], (ready, width)
        await at["main :is(#rack, figure)"].last.scroll_into_view_if_needed()
        await expect(at["#transport, #playing"]).to_be_in_viewport(ratio=1)
        await at.page.goto(then)


async def test_the_front_page_keeps_its_words_whole_at_320_pixels(person):
    at = await person("/", PHONE | {"viewport": {"width": 320, "height": 568}})

    assert await at["header .me"].evaluate("link => link.scrollWidth <= link.clientWidth")
    assert await at.page.evaluate("document.documentElement.scrollWidth") == 320
    await expect(at["[name='okey.points'] + span"]).to_have_text(["Tek el", "6 sayı", "10 sayı", "20 sayı"])
    await expect(at[".game a[href^='/help/']"]).to_have_count(4)
