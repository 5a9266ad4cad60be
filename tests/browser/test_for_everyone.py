"""Every page and state under axe-core, and the site's promises to those who play otherwise."""

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.async_api import expect

from tests.support.browsing import DESKTOP, PHONE
from tests.support.tour import LEGS
from tests.support.waiting import eventually

NARROWEST = {"width": 320, "height": 568}
FITS = "document.documentElement.scrollWidth <= document.documentElement.clientWidth"
# axe passes over what is not painted. It cannot judge text on a gradient, so it gets the colours beneath.
SERIOUS_VIOLATIONS = """async () => {
    const unpainted = [...document.adoptedStyleSheets];
    const plain = new CSSStyleSheet();
    plain.replaceSync("body { background: var(--lamp) } .paper { background: var(--paper-foot) }");
    document.adoptedStyleSheets = [plain];
    const lesser = axe._audit.rules.filter(({ impact }) => impact === "minor" || impact === "moderate");
    const rules = Object.fromEntries(lesser.map(({ id }) => [id, { enabled: false }]));
    const options = { rules, resultTypes: ["violations"], preload: false };
    const { violations, inapplicable } = await axe.run(options);
    document.adoptedStyleSheets = unpainted;
    if (inapplicable.some(({ id }) => id === "color-contrast")) return ["no text was seen"];
    return violations
        .map(({ id, nodes }) => [id, nodes.slice(0, 3).map((node) => [node.target, node.failureSummary])]);
}"""


async def scrolls_sideways(page):
    """A board takes a moment to fit itself to a new size."""
    try:
        await eventually(lambda: page.evaluate(FITS), 10)
    except TimeoutError:
        return True
    return False


@pytest.mark.parametrize("leg", LEGS)
async def test_axe_finds_nothing_serious_by_day_on_a_desktop_or_by_night_on_a_phone(
    site, member, person, leg
):
    async def arrive(path, client=None):
        return await person(path, client=client, reduced_motion="reduce")

    found = []
    async for name, at in leg(arrive, site, member):
        if not await at.page.evaluate("'axe' in window"):
            await at.page.evaluate(AXE_SCRIPT)
        for scheme, device in (("dark", PHONE), ("light", DESKTOP)):
            await at.page.emulate_media(color_scheme=scheme)
            await at.page.set_viewport_size(device["viewport"])
            found += [(name, scheme, each) for each in await at.page.evaluate(SERIOUS_VIOLATIONS)]
            if await scrolls_sideways(at.page):
                found.append((name, scheme, "scrolls sideways"))
        await at.page.set_viewport_size(NARROWEST)
        if await scrolls_sideways(at.page):
            found.append((name, "scrolls sideways on the narrowest phone"))
        await at.page.set_viewport_size(DESKTOP["viewport"])

    assert not found, "\n".join(map(str, found))


async def test_the_longer_words_of_english_fit_the_narrowest_phone(person):
    at = await person("/", {"viewport": NARROWEST})
    await at.page.get_by_role("link", name="English").last.click()
    await expect(at["html"]).to_have_attribute("lang", "en")

    for path in ("/", "/tournaments", "/clubs", "/board", "/account"):
        await at.page.goto(path)
        assert not await scrolls_sideways(at.page), path


async def test_dark_mode_darkens_the_paper_and_reduced_motion_stills_the_page(person):
    at = await person("/")
    await at.choose("tavla", "anyone")
    await at.press("#host [value=seek]")

    async def looks():
        ink = await at["#seeking"].evaluate("sheet => getComputedStyle(sheet).color")
        return ink, await at.page.evaluate("document.getAnimations().length")

    await expect(at["#seeking"]).to_be_visible()
    by_day = await looks()
    await at.page.emulate_media(color_scheme="dark", reduced_motion="reduce")

    assert (by_day, await looks()) == (("rgb(43, 27, 16)", 1), ("rgb(243, 231, 207)", 0))
    await at.press("#seeking .quiet")


async def test_the_policy_stops_a_script_that_found_its_way_into_a_page(site, browser):
    async with await browser.new_context() as context:
        page = await context.new_page()
        await page.goto(site.url)

        stopped = await page.evaluate("""() => new Promise((resolve) => {
            addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
            document.body.append(Object.assign(document.createElement("script"), { text: "window.ran = 1" }));
        })""")

        assert (stopped, await page.evaluate("window.ran")) == ("script-src-elem", None)


async def tab_to(at, selector):
    for _ in range(80):
        await at.page.keyboard.press("Tab")
        if await at.page.evaluate("wanted => document.activeElement.matches(wanted)", selector):
            return
    raise AssertionError(f"Tab never reaches {selector}")


async def test_tavla_is_played_from_the_front_page_to_its_end_by_keys_and_each_turn_is_spoken(person):
    at = await person("/", reduced_motion="reduce")
    keys = at.page.keyboard
    await tab_to(at, "#tavla [value=computer]")
    await keys.press("Enter")
    await tab_to(at, "[name='tavla.length']")
    await keys.press("ArrowLeft")
    await keys.press("ArrowLeft")
    await tab_to(at, "[data-for-game=tavla] [value=easy]")
    await keys.press("Enter")
    await at.page.wait_for_url("**/t/*")

    turn, spoken = "", []
    while (turn := await at.next_turn(after=turn)) != "ended":
        spoken.append(await at["#spoken"].text_content())
        if await at.points("source"):
            await keys.press("ArrowRight")
            while await at.points("source"):
                await keys.press("Enter")
            await keys.press("Enter")

    assert len(spoken) > 10
    assert all(" attı" in each for each in spoken), spoken
    await expect(at["#ended"]).to_be_focused()
    await tab_to(at, "#verify")
    await keys.press("Enter")
    await expect(at[".verdict"]).to_have_attribute("data-verdict", "yes")


async def test_okey_is_played_from_the_front_page_to_its_end_by_keys_and_each_turn_is_spoken(person):
    at = await person("/", reduced_motion="reduce")
    keys = at.page.keyboard
    await tab_to(at, "#okey [value=computer]")
    await keys.press("Enter")
    await tab_to(at, "[data-for-game=okey] [value=easy]")
    await keys.press("Enter")
    await at.page.wait_for_url("**/t/*")

    spoken = []
    while (step := await at.next_step()) != "end":
        if step == "draw":
            spoken.append(await at["#spoken"].text_content())
            await keys.press("d")
            await expect(at["#rack .tile"]).to_have_count(15)
        else:
            while not await at["#rack .slot:focus .tile:not(.wild)"].count():
                await keys.press("ArrowRight")
            await keys.press("t")

    assert spoken
    assert all(" attı" in each for each in spoken), spoken
    await expect(at["#ended"]).to_be_focused()
