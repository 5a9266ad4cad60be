from contextlib import AsyncExitStack

import pytest
from playwright.async_api import async_playwright

from kahvehane_tavla.rules import TAVLA
from tests.support import browsers
from tests.support.browsing import DESKTOP, UNPAINTED, Person
from tests.support.planting import plant

PARTS_OF_A_PAGE = ("script", "stylesheet", "image", "font", "media", "manifest")


@pytest.fixture(scope="session")
async def playwright():
    async with async_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
async def browser(playwright):
    return await browsers.launch_chromium(playwright)


@pytest.fixture
async def whole_browser(playwright):
    async with await browsers.launch_chromium(playwright, whole=True) as browser:
        yield browser


@pytest.fixture
async def person(site, browser):
    """Makes people, each in a browser context of their own. An error in any of their pages fails the test."""
    errors = []

    def note(message):
        """Tests cut the network, and the site refuses things. `note_bad_answer` judges the answers."""
        is_about_a_request = any(words in message.text for words in ("Failed to load resource", "WebSocket"))
        if message.type == "error" and not is_about_a_request:
            errors.append(message.text)

    def note_bad_answer(response):
        is_missing_file = response.status == 404 and response.request.resource_type in PARTS_OF_A_PAGE
        if response.status == 500 or is_missing_file:
            errors.append(f"{response.url} answered {response.status}")

    async with AsyncExitStack() as contexts:

        async def arrive(path="/", device=DESKTOP, client=None, url=site.url, browser=browser, **options):
            context = await browser.new_context(base_url=url, **device, **options)
            contexts.push_async_callback(context.close)
            await context.add_init_script(f"({UNPAINTED})()")
            context.on("weberror", lambda failure: errors.append(failure.error.stack))
            context.on("console", note)
            context.on("response", note_bad_answer)
            if client:
                await context.add_cookies([{"name": "kahvehane_session", "value": client.token, "url": url}])
            page = await context.new_page()
            await page.goto(path)
            return Person(page, touch=device.get("has_touch", False))

        yield arrive
    assert errors == []


@pytest.fixture
async def opposite(site, players, person):
    """Seats a browser as white, opposite a program, and gives it the turn in a position if there is one."""
    async with AsyncExitStack() as stack:

        async def seat(sides=None, dice=None, device=DESKTOP, **options):
            table = await players[0].host("tavla")
            white = await person(f"/t/{table}", device, players[0], **options)
            await players[1].join(table)
            black = await stack.enter_async_context(players[1].connect(table, TAVLA))
            await black.until(lambda: black.table.round)
            if sides:
                await plant(site, table, 0, sides=sides, dice=dice)
                await white.page.reload()
                await white.has_turn()
            return white, black

        yield seat
