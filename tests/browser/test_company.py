"""The people at a table: faces, bubbles, drinks and the loser's board; and how each is turned off."""

import re

from playwright.async_api import expect

from kahvehane_tavla.rules import ResignMatch
from kahvehane_tavla.rules.board import START
from tests.support.browsing import PHONE, SCREENS, UPRIGHT
from tests.support.okey import seated

# Which of the second parts does one of the first lie over?
COVERED = """([covers, parts]) => {
    const all = (wanted) => [...document.querySelectorAll(wanted)].filter((each) => each.checkVisibility());
    const overlap = (a, b) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
    const boxes = all(covers).map((each) => each.getBoundingClientRect());
    if (!boxes.length) return ["nothing is on show"];
    return all(parts)
        .filter((part) => boxes.some((box) => overlap(box, part.getBoundingClientRect())))
        .map((part) => part.id || part.className);
}"""
LONG = "Bu zarlarla kahvenin önünden bile geçilmez, ama sen yine de bir dene bakalım"


def showing(name):
    return "src", re.compile(f"/{name}.svg")


async def order(client, table, drink):
    await client.request("POST", f"/api/tables/{table}/chat", {"id": drink, "remark": f"order_{drink}"})


async def test_a_face_is_chosen_at_the_table_and_tea_comes_for_everyone(players, opposite, person):
    white, black = await opposite(device=PHONE)
    other = await person(f"/t/{black.table.id}", client=players[1])
    await expect(other["#far .avatar"]).to_have_attribute(*showing("none"))
    await white.press("#open-menu")
    await white.press("#own-face summary")
    await white.press("#avatars [value=gull]")
    await expect(white["#near .avatar"]).to_have_attribute(*showing("gull"))
    await white.page.keyboard.press("Escape")
    await expect(other["#far .avatar"]).to_have_attribute(*showing("gull"))
    await players[1].request("PUT", "/api/me", {"name": "Memo"})  # he sat down after her page was opened
    await expect(white["#far .name"]).to_have_text("Memo")

    await white.press("#open-chat")
    await white.press("#drinks [value=order_coffee]")

    await expect(other["#far .bubble"]).to_have_text("Ocakçı, masaya kahve!")
    await expect(other["#overheard"]).to_contain_text("masaya kahve")
    await white.page.reload()
    for each in (white, other):
        await expect(each[".drink[src$='coffee.svg']"]).to_have_count(2)


async def test_mute_block_and_the_switch_each_put_it_all_away(players, opposite):
    await players[1].request("PUT", "/api/me/avatar", {"avatar": "cat"})
    white, black = await opposite()
    await white.page.reload()
    await order(players[1], black.table.id, "tea")
    await black.send(ResignMatch())

    async def is_there(count):
        for part in ("#far .avatar[src$='cat.svg']", "#near .drink", ".loser .folded"):
            await expect(white[part]).to_have_count(count)

    await is_there(1)
    await expect(white[".loser"]).to_contain_text("tavlayı koltuğunun altına aldı")
    await white.press("#open-chat")
    for switch in ("#prefer-muted", "#company .block"):
        for count in (0, 1):
            await white.press(switch)
            await is_there(count)
    await white.press("#open-menu")
    await white.press("#prefer-faces")
    await is_there(0)


async def test_chat_covers_no_board_rack_or_tile_on_any_screen(guest, players, opposite, person):
    white, black = await opposite(device=UPRIGHT, reduced_motion="reduce")
    tables = [(white, black.table.id, players[1:])]
    people = [await guest() for _ in range(4)]
    table = await people[0].host("okey", {"points": 20})
    async with seated(people, table):
        tables.append(
            (await person(f"/t/{table}", UPRIGHT, people[0], reduced_motion="reduce"), table, people[1:])
        )

    for at, table, speakers in tables:
        await expect(at[".avatar"].first).to_be_visible()
        await at.page.clock.install()  # so that the bubbles stay
        await at.page.clock.pause_at(await at.page.evaluate("Date.now() / 1000 + 1"))
        for each in speakers:
            await each.say(table, LONG)
        await expect(at[".bubble .said"]).to_have_count(len(speakers))
        await at["#open-chat"].dispatch_event("click")
        for screen in SCREENS:
            await at.page.set_viewport_size(screen)
            parts = (
                "#room:not(:has(.felt)), #rack, .heap, #middle, #controls .button, .player .score, .points"
            )
            assert await at.page.evaluate(COVERED, ["#chat, .bubble", parts]) == [], screen


async def test_play_goes_on_while_the_chat_is_open(opposite):
    white, _ = await opposite(sides=(START, START), dice=(6, 1), device=UPRIGHT)
    await white.press("#open-chat")

    await white.drag(13, 7)
    await white.tap(8)

    await expect(white.checkers(0, 7)).to_have_count(2)
    await expect(white["#line"]).to_be_visible()
