"""A private table's players see who watches, and nothing on the table moves or is covered."""

from contextlib import AsyncExitStack

import pytest
from playwright.async_api import expect

from kahvehane.config import installed
from tests.support.browsing import DESKTOP, PHONE
from tests.support.playing import wire


def overlap(one, other):
    sides = (("x", "width"), ("y", "height"))
    return all(one[at] < other[at] + other[size] and other[at] < one[at] + one[size] for at, size in sides)


@pytest.mark.parametrize(
    ("game", "device", "language", "words"),
    [
        ("tavla", PHONE, "tr", ["2 izleyici", "1 isimsiz"]),
        ("backgammon", DESKTOP, "en", ["2 spectators", "1 anonymous"]),
        ("okey", PHONE, "en", ["2 spectators", "1 anonymous"]),
        ("yuzbir", DESKTOP, "tr", ["2 izleyici", "1 isimsiz"]),
    ],
)
async def test_a_player_sees_spectators_come_and_go(site, guest, person, game, device, language, words):
    host = await guest()
    table = await host.host(game)
    seats = (await host.view(table)).table.setup.seats
    async with AsyncExitStack() as others:
        for other in [await guest() for _ in range(seats - 1)]:
            await other.join(table)
            await others.enter_async_context(other.connect(table, installed.game(game)))
        at = await person(f"/language/{language}?back=/t/{table}", device, host, reduced_motion="reduce")
        await expect(at["body"]).to_have_attribute("data-phase", "playing")
        await expect(at["#watched"]).to_be_hidden()
        before = await at["#room"].bounding_box()

        async with wire(site, table, await guest("<b>Şükrü</b>")), wire(site, table):
            await expect(at["#watched"]).to_have_text("2")
            assert await at["#room"].bounding_box() == before
            assert not overlap(await at["#watched"].bounding_box(), before)

            await at.press("#open-chat")
            await expect(at["#spectators-title"]).to_have_text(words[0])
            await expect(at["#spectator-list li"]).to_have_text(["<b>Şükrü</b>", words[1]])
            assert not overlap(await at["#spectators"].bounding_box(), await at["main"].bounding_box())

        await expect(at["#watched"]).to_be_hidden()
        await expect(at["#spectators"]).to_be_hidden()
