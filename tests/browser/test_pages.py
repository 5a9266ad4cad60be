import re

import pytest
from playwright.async_api import expect

from kahvehane_tavla.rules import TAVLA, ResignMatch
from tests.support.browsing import Person

MARKUP = "</script><img src=x>{n}&"


async def test_a_name_is_text_on_every_page(guest, person):
    host = await guest(MARKUP)
    table = await host.host("tavla", listed=True)
    visitor = await person("/")
    row = visitor[f"#open-tables a[href='/t/{table}']"]
    await expect(row.locator("b")).to_have_text(MARKUP)
    await row.dispatch_event("click")  # on a busy site it is among the rest
    await expect(visitor["#join-title"]).to_have_text(f"{MARKUP} rakip bekliyor")
    await visitor["#name"].fill('"><b>Can')
    await visitor.press("#join .primary")
    async with host.connect(table, TAVLA) as seat:
        await seat.until(lambda: seat.table.round)
        await seat.send(ResignMatch())

    await expect(visitor["#far .name"]).to_have_text(MARKUP)
    await expect(visitor["#ending-detail"]).to_have_text(f"{MARKUP} çekildi.")
    await visitor.page.goto("/")
    await expect(visitor["#my-tables b"]).to_have_text(MARKUP)
    await expect(visitor["#my-tables .tag"]).to_have_text("Kazandın")
    await expect(visitor["#name"]).to_have_value('"><b>Can')
    assert await visitor["img[src=x]"].count() == 0


async def test_turkish_comes_first_and_english_by_a_switch(person):
    visitor = await person("/help", locale="en-GB")
    await expect(visitor["h1"]).to_have_text("Tavla nasıl oynanır?")
    await expect(visitor["#roll-names > div"]).to_have_count(21)

    await visitor.page.get_by_role("link", name="English").click()

    await expect(visitor["h1"]).to_have_text("How to play tavla")
    await visitor.page.goto("/")
    await visitor.choose("tavla")
    await visitor["#name"].fill("?!")
    await visitor.press("#host [value=friends]")
    await expect(visitor["#host [role=alert]"]).to_have_text("A name needs a letter or a digit.")
    await visitor["#name"].fill("Deniz")
    await visitor.page.get_by_role("radio", name="3+2").check()
    await visitor.press("#host [value=friends]")
    await expect(visitor["#controls .words"]).to_have_text("Match to 5 pointsFischer clock, 3+2")
    await expect(visitor["#near .reserve span"]).to_have_text("3:00")


async def test_a_dead_link_says_so(person):
    visitor = await person("/t/0-tavla-live-cut")

    await expect(visitor["h1"]).to_have_text("Böyle bir masa yok")


async def test_nothing_loads_from_another_host(site, opposite):
    white, _ = await opposite()
    loaded = await white.page.evaluate("performance.getEntriesByType('resource').map((each) => each.name)")

    assert {address.startswith(site.url) for address in loaded} == {True}


async def test_a_front_page_left_open_does_not_make_a_second_guest(person):
    one = await person("/")
    two = Person(await one.page.context.new_page(), touch=False)
    await two.page.goto("/")
    for tab in (one, two):
        await tab.choose("tavla")
        await tab["#name"].fill("Deniz")
        await tab.press("#host [value=friends]")
        await expect(tab["#invitation"]).to_have_value(re.compile("/t/"))

    await one.page.reload()

    await expect(one["body"]).to_have_attribute("data-phase", "waiting")
    await expect(one["[data-sheet=invite]"]).to_be_visible()


@pytest.mark.parametrize("game", ["tavla", "okey"])
async def test_a_tables_page_is_under_150_kilobytes(guest, person, game):
    host = await guest()
    at = await person(f"/t/{await host.host(game)}", client=host)

    assert 50_000 < await at.weight() < 150_000
