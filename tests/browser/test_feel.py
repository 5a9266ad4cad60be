"""The feel of play: throwing the dice, the phone's buzz and screen, the computer's pace, and the rack."""

import pytest
from playwright.async_api import expect

from kahvehane_okey.rules import OKEY
from kahvehane_okey.rules.yuzbir import YUZBIR
from kahvehane_tavla.rules import TAVLA, OfferResignation, ResignMatch
from kahvehane_tavla.rules.board import START
from tests.support.browsing import PHONE, UPRIGHT
from tests.support.okey import seated
from tests.support.playing import a_play
from tests.support.positions import position

# A headless browser has no motor and no screen, so what is asked of them is noted.
NOTE_DEVICE = """() => {
    window.asked = [];
    navigator.vibrate = () => asked.push("buzz");
    navigator.wakeLock.request = async () => (asked.push("wake"), { release: () => asked.push("sleep") });
}"""
WAKE_ONLY_AFTER_A_TAP = """() => {
    window.asked = [];
    let hasTapped = false;
    addEventListener("pointerdown", () => (hasTapped = true), true);
    navigator.wakeLock.request = async () => {
        asked.push(hasTapped ? "granted" : "refused");
        if (!hasTapped) throw new DOMException("", "NotAllowedError");
        return { released: false };
    };
}"""
NO_LONG_TIMERS = """() => {
    const { setTimeout } = window;
    window.setTimeout = (wake, after) => (after === 6000 ? 0 : setTimeout(wake, after));
}"""
STRETCHES = """() => {
    const slots = [...document.querySelectorAll("#rack .slot:not([hidden])")];
    const words = slots.map((slot, n) =>
        (n && slot.offsetTop !== slots[n - 1].offsetTop ? "|" : "") + (slot.firstChild?.dataset.tile ?? "|"));
    return words.join(" ").split("|").map((each) => each.trim()).filter(Boolean).sort();
}"""
PAUSES = """async () => {
    const { ComputerPace } = await import("/static/common/computer-pace.js");
    const turn = { seat: 1, forced: false };
    const table = { setup: { practice: true }, seats: [{}, { computer: true }], turn, phase: "playing" };
    const pace = new ComputerPace(1000);
    const [setTimeout, now] = [window.setTimeout, performance.now];
    let waited = 0;
    performance.now = () => 0;
    window.setTimeout = (wake, milliseconds) => ((waited = milliseconds), wake());
    const pausing = pace.waitFor(table, table);
    [window.setTimeout, performance.now] = [setTimeout, now];
    await pausing;
    return waited;
}"""


async def hand_over(white, player, table):
    """White plays its 6-1, and black answers. Returns white's next roll."""
    await white.tap(13)
    await white.tap(8)
    await white.press("#confirm")
    async with player.connect(table, TAVLA) as black:  # an older socket has not heard of the planted position
        await black.my_turn()
        await black.send(a_play(black))
        return black.game.dice


@pytest.mark.parametrize("gesture", ["tap", "flick", "key"])
async def test_the_dice_wait_to_be_thrown_and_show_the_roll_that_was_fixed(players, opposite, gesture):
    white, black = await opposite(sides=(START, START), dice=(6, 1), device=PHONE, reduced_motion="reduce")
    await white.page.evaluate("document.getElementById('prefer-throw').click()")
    await white.page.evaluate(NO_LONG_TIMERS)

    fixed = await hand_over(white, players[1], black.table.id)

    await expect(white["#throw"]).to_be_visible()
    await expect(white[".dice"]).to_be_hidden()
    if gesture == "tap":
        await white.press("#throw")
    elif gesture == "flick":
        await white.carry("#throw", "#far")
    else:
        await white.page.keyboard.press("Space")
    await white.has_turn()
    assert set(await white.dice()) == set(fixed)
    await expect(white["#undo"]).to_be_disabled()


async def test_the_phone_buzzes_on_a_turn_and_stays_awake_until_the_end(players, opposite):
    white, black = await opposite(sides=(START, START), dice=(6, 1), device=PHONE, reduced_motion="reduce")
    await white.page.add_init_script(f"({NOTE_DEVICE})()")
    await white.page.reload()
    await white.has_turn()
    assert await white.page.evaluate("asked.splice(0).filter((each) => each !== 'buzz')") == ["wake"]

    await hand_over(white, players[1], black.table.id)
    await white.page.wait_for_function("() => asked.length")
    await black.send(ResignMatch())

    await expect(white["#ended"]).to_be_visible()
    assert await white.page.evaluate("asked") == ["buzz", "sleep"]


async def test_a_refused_wake_lock_is_asked_for_again_at_the_next_tap_and_then_kept(opposite):
    white, _ = await opposite(sides=(START, START), dice=(6, 1), device=PHONE, reduced_motion="reduce")
    await white.page.add_init_script(f"({WAKE_ONLY_AFTER_A_TAP})()")
    await white.page.reload()
    await white.has_turn()

    await white.tap(13)
    await white.tap(8)

    await expect(white["#confirm"]).to_be_enabled()
    assert await white.page.evaluate("asked") == ["refused", "granted"]


async def test_a_forced_turn_plays_itself_only_once_the_open_offer_is_answered(opposite):
    one_way = position("""
        point  13  1  19
        white   1 14   .
        black   .  .  15
    """)
    white, black = await opposite(sides=one_way, dice=(2, 1), reduced_motion="reduce")
    await black.send(OfferResignation(round=1, number=1))
    await white.page.evaluate("document.getElementById('prefer-forced').click()")
    await white.page.clock.install()
    await white.page.reload()
    await expect(white["#offer"]).to_be_visible()

    await white.page.clock.run_for(3000)

    await expect(white.checkers(0, 13)).to_have_count(1)
    await white.press("#decline-offer")
    await black.until(lambda: black.game.last)
    assert sum(die for _, die in black.game.last.moves) == 3


async def test_the_computers_pace_is_chosen_and_remembered(players, person):
    at = await person(f"/t/{await players[0].host('tavla', against='easy')}", client=players[0])
    await at.has_turn()
    pauses = [await at.page.evaluate(PAUSES)]

    await at.press("#open-menu")
    for pace in ("brisk", "slow"):
        await at.press(f"#pace [value={pace}]")
        pauses.append(await at.page.evaluate(PAUSES))
    await at.page.reload()

    assert pauses == [1000, 0, 2200]
    await expect(at["#pace [value=slow]"]).to_be_checked()


@pytest.mark.parametrize("game", [OKEY, YUZBIR], ids=["okey", "101"])
async def test_upright_tiles_are_36_pixels_wide_and_turning_the_phone_loses_none(guest, person, game):
    people = [await guest() for _ in range(4)]
    table = await people[0].host(game.name)
    async with seated(people, table, game):
        at = await person(f"/t/{table}", UPRIGHT, people[0], reduced_motion="reduce")
    await expect(at["#rack .tile"].first).to_be_visible()
    await at.press("#by-pairs")
    upright = await at.page.evaluate(STRETCHES)
    assert (await at["#rack .tile"].first.bounding_box())["width"] >= 36
    await expect(at["#playing"]).to_be_in_viewport(ratio=1)
    slots = await at["#rack .slot:visible"].count()

    await at.page.set_viewport_size({"width": 844, "height": 390})

    await expect(at["#rack .slot:visible"]).not_to_have_count(slots)
    sideways = await at.page.evaluate(STRETCHES)
    assert sorted(" ".join(sideways).split()) == sorted(" ".join(upright).split())
    await at.page.reload()
    await expect(at["#rack .tile"].first).to_be_visible()
    assert await at.page.evaluate(STRETCHES) == sideways


async def test_any_groups_are_laid_out_on_short_rows_with_no_tile_lost(person):
    at = await person("/")
    lay_out = """async (sizes) => {
        const { laidOut } = await import("/static/okey/rack.js");
        const groups = sizes.map((size, n) => Array(size).fill("abcdefghijklmno"[n]));
        return laidOut(groups, [], { row: 9, rows: 3 }).map((tile) => tile ?? ".").join("");
    }"""

    assert await at.page.evaluate(lay_out, [4, 4, 3, 3]) == "aaaa.bbbbccc.ddd..........."
    assert await at.page.evaluate(lay_out, [13, 2]) == "aaaaaaa..aaaaaa.bb........."
    assert sorted((await at.page.evaluate(lay_out, [1] * 15)).replace(".", "")) == list("abcdefghijklmno")
