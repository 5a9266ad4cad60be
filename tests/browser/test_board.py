import pytest
from playwright.async_api import expect

from kahvehane_tavla.rules import OfferResignation, Play
from kahvehane_tavla.rules.board import START
from tests.support.browsing import DESKTOP, PHONE, Person
from tests.support.planting import plant
from tests.support.positions import BLACK, WHITE, moves, position
from tests.support.waiting import eventually

OPENING = (START, START)
A_BLOT = position("""
    point   13  10  6  19
    white    2   .  2   .
    black    .   1  .  14
""")
both_devices = pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["mouse", "finger"])


async def last_play(black):
    await black.until(lambda: black.game.last and black.game.last.seat == WHITE)
    return black.game.last.moves


@both_devices
async def test_a_tap_moves_by_the_higher_die_unless_the_dice_were_swapped(opposite, device):
    white, black = await opposite(OPENING, (3, 5), device)
    await expect(white[".roll-name"]).to_have_text("penc-ü se")

    await white.tap(13)
    assert await white.dice(".used") == [5]
    await expect(white["#confirm"]).to_be_disabled()
    await white.press("#undo")
    await white.press(".dice")
    await white.tap(13)
    await white.tap(8)
    await white.press("#confirm")

    assert await last_play(black) == moves("13/10 8/3")


@both_devices
async def test_landing_points_light_up_with_no_server_and_a_drag_may_use_both_dice(opposite, device):
    white, black = await opposite(OPENING, (6, 5), device)
    await white.page.context.set_offline(True)
    await expect(white["#lasting-notice"]).to_contain_text("Bağlantı koptu")
    note, table = await white["#lasting-notice"].bounding_box(), await white["main"].bounding_box()
    assert note["y"] + note["height"] <= table["y"] + 0.5

    await white.pick_up(24)
    assert await white.points("lit") == [13, 18]
    await white.put_down(19)
    await expect(white.checkers(WHITE, 24)).to_have_count(2)
    await white.drag(24, 13)
    await white.press("#confirm")
    await expect(white["#lasting-notice"]).to_contain_text("Bağlantı koptu")
    await white.page.context.set_offline(False)

    assert await last_play(black) == moves("24/18 18/13")
    await expect(white["#link"]).to_have_attribute("data-state", "online")


async def test_a_thumb_at_rest_on_the_board_stops_no_drag_and_a_tall_stack_wears_its_number(opposite):
    white, _ = await opposite(A_BLOT, (5, 3), PHONE)
    thumb, start, end = [dict(zip("xy", await white.spot(point), strict=True)) for point in (21, 13, 8)]
    fingers = await white.page.context.new_cdp_session(white.page)

    for kind, finger in [("touchStart", None), ("touchStart", start), ("touchMove", end), ("touchEnd", None)]:
        down = [] if kind == "touchEnd" else [thumb | {"id": 0}, *([finger | {"id": 1}] if finger else [])]
        await fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": down})

    await expect(white.checkers(WHITE, 8)).to_have_count(1)
    await expect(white[".checker:not([data-count=''])"]).to_have_attribute("data-count", "14")


async def test_undoing_a_hit_restores_the_hit_checker_exactly_once(opposite):
    white, _ = await opposite(A_BLOT, (3, 3))
    before = await white.position()
    assert await white.dice() == [3, 3, 3, 3]

    for _ in range(2):
        await white.tap(13)
        await white.tap(13)
        await white.press("#undo")
        await expect(white.checkers(BLACK, 25)).to_have_count(1)
        for _ in range(3):
            await white.page.keyboard.press("Backspace")
        assert await white.position() == before


async def test_the_keyboard_plays_a_turn(opposite):
    white, black = await opposite(OPENING, (4, 2))

    for key in ["ArrowRight", "Enter", "z", "ArrowRight", "2", "x", "ArrowRight", "Enter", "Enter"]:
        await white.page.keyboard.press(key)

    assert await last_play(black) == moves("13/11 11/7")


async def test_a_checker_that_cannot_move_says_why(opposite):
    white, _ = await opposite(position("""
        point   bar  13  19
        white     1   2   .
        black     .   .  15
    """), (4, 3))  # fmt: skip

    await white.tap(13)

    await expect(white["#notice"]).to_have_text("Önce kırık pulunu girmelisin.")


async def test_the_opponents_play_stays_marked_and_an_unplayable_roll_passes_by_itself(site, opposite):
    white, black = await opposite()
    shut_out = position("""
        point   bar  24  23  22  21  20  19  12
        white     1   .   .   .   .   .   .   .
        black     .   2   2   2   2   2   2   3
    """)
    await plant(site, black.table.id, BLACK, sides=shut_out, dice=(2, 1))
    await white.page.reload()
    await expect(white.checkers(WHITE, 25)).to_have_count(1)

    await black.send(Play(moves("13/11 13/12"), turn=black.table.turns + 1))

    await expect(white["#status"]).to_have_text("Gele attın")
    assert (await white[".mark.vacated"].count(), await white[".checker.arrived"].count()) == (2, 2)
    assert await white.dice(".used") == await white.dice() != []
    assert await last_play(black) == ()


async def test_a_forced_turn_plays_itself_if_asked_to_and_ends_the_game(site, opposite):
    white, black = await opposite()
    await white.press("#open-menu")
    await white.page.get_by_label("Zorunlu hamleleri").check()
    await plant(site, black.table.id, WHITE, dice=(6, 5), sides=position("""
        point   2  3  19
        white   2  .   .
        black   .  1  14
    """))  # fmt: skip

    await white.page.reload()

    await expect(white["#round-title"]).to_have_text("Oyunu kazandın")
    await expect(white["#round-detail"]).to_have_text("Katmerli mars! 2 sayı · 2 – 0")


async def test_a_reload_and_a_second_tab_come_back_to_the_position(opposite):
    white, black = await opposite(A_BLOT, (3, 1))
    second = Person(await white.page.context.new_page(), touch=False)
    await second.page.goto(white.page.url)
    await second.has_turn()
    await second.tap(6)

    await white.page.bring_to_front()
    await white.drag(13, 9)
    await white.press(".dice")
    await last_play(black)
    await white.page.reload()

    for tab in (white, second):
        await expect(tab.checkers(BLACK, 25)).to_have_count(1)
        await expect(tab.checkers(WHITE, 9)).to_have_count(1)
        await expect(tab.checkers(WHITE, 6)).to_have_count(2)
        await expect(tab["#near .pips b"]).to_have_text("34")


async def test_an_offer_leaves_staged_moves_alone_and_can_be_accepted(opposite):
    white, black = await opposite(OPENING, (3, 1))
    await white.tap(8)

    await black.send(OfferResignation(round=1, number=1))

    await expect(white["#offer"]).to_be_visible()
    assert await white.dice(".used") == [3]
    await white.tap(6)
    await white["#accept-offer"].press("Enter")  # with the play complete, Enter must not confirm it instead
    await expect(white["#near .score"]).to_have_text("1/5")


async def test_resigning_asks_first_and_names_the_cost(opposite):
    white, black = await opposite(OPENING, (3, 1))
    for answer in ("no", "yes"):
        assert black.game.score == (0, 0)
        await white.press("#open-menu")
        await white.press("#resign-game")
        await expect(white["#question-text"]).to_contain_text("2 sayı")
        await white.press(f"#question [value={answer}]")

    await expect(white["#far .score"]).to_have_text("2/5")


async def test_the_board_turns_round_and_stays_so(opposite):
    white, _ = await opposite(OPENING, (3, 1))

    async def home_is_on_the_left():
        return (await white.point(1).bounding_box())["x"] < (await white.point(12).bounding_box())["x"]

    assert not await home_is_on_the_left()
    await white.press("#open-menu")
    await white.page.get_by_label("Evim solda").check()
    assert await home_is_on_the_left()
    await white.page.reload()
    await white.has_turn()
    assert await home_is_on_the_left()


async def test_sound_plays_until_it_is_muted(opposite):
    white, _ = await opposite(OPENING, (3, 3))
    await white.page.evaluate("""() => {
        const start = AudioBufferSourceNode.prototype.start;
        window.knocks = 0;
        AudioBufferSourceNode.prototype.start = function (...a) { knocks += 1; start.apply(this, a); };
    }""")

    async def knocks_on_a_tap():
        await white.page.evaluate("knocks = 0")
        await white.tap(13)
        await white.press("#undo")
        return await white.page.evaluate("knocks")

    await eventually(knocks_on_a_tap)
    await white.press("#open-menu")
    await white.page.get_by_label("Ses").uncheck()
    await white.page.keyboard.press("Escape")
    assert await knocks_on_a_tap() == 0


async def test_the_table_fills_each_screen_without_scrolling(opposite):
    white, _ = await opposite(OPENING, (3, 1), PHONE)

    for width, height in [(360, 640), (640, 360), (844, 390), (768, 1024), (1440, 900)]:
        await white.page.set_viewport_size({"width": width, "height": height})
        await white.page.wait_for_function(
            """() => {
            const board = document.querySelector(".board").getBoundingClientRect();
            const parts = document.querySelectorAll(".board, .player, .clock, #confirm, #open-menu");
            return board.width * board.height > 0.6 * innerWidth * innerHeight
                && [...parts].map((part) => part.getBoundingClientRect()).every(
                    (b) => b.left >= 0 && b.top >= 0 && b.right <= innerWidth && b.bottom <= innerHeight);
        }"""
        )
        page = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
        assert await white.page.evaluate(page) == [width, height]
