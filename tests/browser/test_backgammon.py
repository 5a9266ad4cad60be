"""The cube at the table and in a replay."""

import pytest
from playwright.async_api import expect

from kahvehane_tavla.rules import ResignMatch
from kahvehane_tavla.rules.backgammon import BACKGAMMON, Double, DropDouble
from tests.support.browsing import DESKTOP, PHONE
from tests.support.playing import a_play


async def play_any(at):
    while sources := await at.points("source"):
        await at.tap(sources[0])
    await at.press("#confirm")


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
async def test_a_player_rolls_doubles_takes_and_redoubles_and_the_dice_verify(players, person, device):
    table = await players[0].host("backgammon", {"length": 25})
    white = await person(f"/t/{table}", device, players[0], reduced_motion="reduce")
    await players[1].join(table)
    async with players[1].connect(table, BACKGAMMON) as black:
        await black.until(lambda: black.table.turn)
        if black.table.turn.seat == 1:
            await black.send(a_play(black))
            await white.press("#roll")
        await expect(white[".point.source"].first).to_be_attached()
        await play_any(white)

        await black.my_turn()
        await black.send(Double(turn=black.table.turn.number))
        await expect(white["#stakes"]).to_contain_text("2 sayılık")
        await white.page.reload()
        await expect(white[".cube.offered"]).to_have_text("2")
        await white.press("#take")
        await black.until(lambda: black.game.dice)
        await black.send(a_play(black))

        await expect(white["#double"]).to_be_visible()
        await (white.press_twice("#double") if device is PHONE else white.page.keyboard.press("d"))
        await black.until(lambda: black.game.awaits_answer)
        await black.send(DropDouble(turn=black.table.turn.number))
        await expect(white["#near .score b"]).to_have_text("2")
        await black.send(ResignMatch())

    assert (await white.verdict())[0] == "yes"
    await white.page.goto(f"/t/{table}/replay")
    for words in ("katladı (vido 2)", "kabul etti", "katladı (vido 4)", "pas dedi"):
        await expect(white["#turns"]).to_contain_text(words)
    await white.press("#turns button:has-text('vido 4')")
    await white.press("#analysis-link")
    await expect(white["[name=owner]"]).to_have_value("0")
    await expect(white["#results .verdict"]).to_be_visible()
