import asyncio
import copy
import json
import re
from contextlib import AsyncExitStack
from itertools import cycle

import pytest
from playwright.async_api import expect

from kahvehane.client import Ready
from kahvehane_okey.rules import Discard, Take
from tests.support.browsing import DESKTOP, PHONE
from tests.support.okey import GROUPS, holding, play_plainly, seated
from tests.support.planting import rewrite

SIDEWAYS = PHONE | {"viewport": {"width": 640, "height": 360}}
PLAIN = "#rack .slot:has(.tile:not(.wild))"
both_devices = pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["mouse", "finger"])


def slot(number):
    return f"#rack .slot >> nth={number}"


async def rack(person):
    return await person["#rack .slot:not([hidden])"].evaluate_all(
        "all => all.map(s => s.firstChild?.dataset.tile ?? null)"
    )


@pytest.fixture
async def among_programs(site, guest, person):
    """Seats a browser at seat 0 with three programs, and hands it a rack to discard from if one is given."""
    async with AsyncExitStack() as stack:

        async def seat(device=DESKTOP, planted=None, **options):
            host, *others = [await guest(name) for name in ("Ayşe", "Mehmet", "Zeynep", "Can")]
            table = await host.host("okey", options)
            ayse = await person(f"/t/{table}", device, host)
            programs = await stack.enter_async_context(seated(others, table))
            if planted:
                await ayse.page.goto("/help")
                await ayse.page.evaluate("localStorage.clear()")
                await rewrite(site, table, lambda state: holding(state, planted), seat=0)
                programs = await stack.enter_async_context(seated(others, table))  # no event told them
                await ayse.page.goto(f"/t/{table}")
                assert await ayse.next_step() == "discard"
            return ayse, programs

        yield seat


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
async def test_a_hand_is_played_to_its_end_by_every_gesture_and_verified(among_programs, device):
    ayse, programs = await among_programs(device)
    playing = asyncio.gather(*map(play_plainly, programs))

    async def drag_to_a_gap(source):
        gap = (await rack(ayse)).index(None)
        await ayse.carry(source, slot(gap))
        await expect(ayse[slot(gap)].locator(".tile")).to_be_visible()

    async def select_and_press():
        await ayse.press(f"{PLAIN} >> nth=0")
        await ayse.press("#discard")

    getting = cycle(
        [
            lambda: ayse.press("#pile"),
            lambda: ayse.press("#heap-3"),
            lambda: drag_to_a_gap("#pile"),
            lambda: drag_to_a_gap("#heap-3"),
        ]
    )
    discarding = cycle(
        [
            select_and_press,
            lambda: ayse.press_twice(f"{PLAIN} >> nth=-1"),
            lambda: ayse.carry(f"{PLAIN} >> nth=1", "#heap-0"),
        ]
    )
    sorting, turns = cycle(["#by-groups", "#by-pairs"]), 0
    while (step := await ayse.next_step()) != "end":
        if step == "draw":
            await next(getting)()
            await expect(ayse["#rack .tile"]).to_have_count(15)
        else:
            await ayse.press(next(sorting))
            await next(discarding)()
            await expect(ayse["#count-0"]).to_have_text(str(turns := turns + 1))
    await playing

    assert turns >= 12
    await expect(ayse["#ending-title"]).to_have_text("El berabere")
    await expect(ayse["#verify"]).to_have_text("Dağıtımı doğrula")
    verdict, report = await ayse.verdict()
    assert (verdict, "48 taş çekildi" in report, "kendi katkısıyla" in report) == ("yes", True, True)
    size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    assert await ayse.page.evaluate(size) == list(device["viewport"].values())


async def play_by_keyboard(person):
    while (step := await person.next_step()) != "end":
        if step == "draw":
            await person.page.keyboard.press("d")
            await expect(person["#rack .tile"]).to_have_count(15)
        else:
            await person[f"{PLAIN} >> nth=0"].focus()
            await person.page.keyboard.press("t")


async def test_four_people_play_a_hand_in_four_browsers(person):
    host = await person("/", reduced_motion="reduce")
    await host.choose("okey")
    await host["#name"].fill("Ayşe")
    await host.press("#host [value=friends]")
    await expect(host["#invitation"]).to_have_value(re.compile("/t/"))
    people = [host]
    for name, device in [("Mehmet", PHONE), ("Zeynep", SIDEWAYS), ("Can", DESKTOP)]:
        await expect(host["#seated"]).to_have_text(f"Masada {len(people)}/4 kişi var.")
        people.append(friend := await person(host.page.url, device, reduced_motion="reduce"))
        await friend["#name"].fill(name)
        await friend.press("#join .primary")

    await asyncio.gather(*map(play_by_keyboard, people))

    await expect(people[1][".plate .name"]).to_have_text(["Mehmet", "Zeynep", "Can", "Ayşe"])
    assert [(await each.verdict())[0] for each in people] == ["yes"] * 4


async def test_two_taps_seat_a_stranger_against_three_labelled_computers(person):
    visitor = await person("/", PHONE)

    await visitor.play_computer("okey", "hard")

    await expect(visitor[".plate .bot"]).to_have_text(["", *["bilgisayar · zor"] * 3])
    await play_by_keyboard(visitor)
    assert (await visitor.verdict())[0] == "yes"


@both_devices
async def test_the_rack_is_arranged_out_of_turn_and_keeps_its_order_over_a_reload(among_programs, device):
    ayse, _ = await among_programs(device, f"{GROUPS} k7")
    await ayse.press_twice("#rack .slot:has([data-tile=k7])")
    await expect(ayse["#status"]).to_have_text("Mehmet")
    expected = await rack(ayse)

    await ayse.press(slot(1))
    await ayse.press(slot(0))
    await expect(ayse[slot(0)]).to_have_attribute("aria-pressed", "true")
    assert await rack(ayse) == expected
    await ayse.press(slot(11))
    expected[0], expected[11] = None, expected[0]
    await ayse.carry(slot(1), slot(3))
    expected.insert(3, expected.pop(1))
    await ayse.carry(slot(23), slot(2))
    gap = expected.index(None, 2)
    expected[2 : gap + 1], expected[23] = [expected[23], *expected[2:gap]], None

    assert await rack(ayse) == expected
    await ayse.page.reload()
    await expect(ayse["#rack .tile"]).to_have_count(14)
    assert await rack(ayse) == expected


@both_devices
async def test_arriving_events_do_not_disturb_a_drag_and_the_table_shows_who_took(among_programs, device):
    ayse, (mehmet, *_) = await among_programs(device, f"{GROUPS} k7")
    await ayse.press_twice("#rack .slot:has([data-tile=k7])")
    await expect(ayse["#count-0"]).to_have_text("1")
    tile = (await rack(ayse))[0]

    await ayse.lift(slot(0), towards="#middle")
    await mehmet.until(lambda: mehmet.game.felt.offered == "k7")
    await mehmet.send(Take(turn=mehmet.table.turn.number))
    await mehmet.send(Discard(mehmet.game.rack[0], turn=mehmet.table.turn.number))
    await expect(ayse["#plate-1 .took [data-tile=k7]"]).to_be_visible()
    await ayse.release(slot(11))

    assert (await rack(ayse))[11] == tile
    await ayse.press("#heap-0")
    await expect(ayse["#thrown .taken [data-tile=k7]"]).to_be_visible()


@both_devices
@pytest.mark.parametrize("selected", ["k7", "r3"])
async def test_a_tap_that_slips_selects_and_a_double_tap_discards_whatever_is_selected(
    among_programs, device, selected
):
    ayse, _ = await among_programs(device, f"{GROUPS} k7")
    before = await rack(ayse)

    await ayse.press_and_slip(slot(before.index(selected)))
    await expect(ayse[f"#rack [aria-pressed=true] [data-tile={selected}]"]).to_be_visible()
    await ayse.press_twice(slot(before.index("k7")))

    await expect(ayse["#heap-0 [data-tile=k7]"]).to_be_visible()
    assert await rack(ayse) == [None if tile == "k7" else tile for tile in before]


async def test_an_okey_is_discarded_only_after_asking(among_programs):
    ayse, _ = await among_programs(planted=GROUPS.replace("b12", "k7") + " y5")

    for answer, left in [("no", 15), ("yes", 14)]:
        await ayse.carry("#rack .slot:has(.wild)", "#heap-0")
        await ayse.press(f"#question [value={answer}]")
        await expect(ayse["#rack .tile"]).to_have_count(left)


async def test_showing_and_finishing_lay_out_the_hand_and_the_scores(among_programs):
    ayse, programs = await among_programs(PHONE, GROUPS.replace("b12", "y5") + " y4", points=20)
    await ayse.press("#show")
    await expect(ayse[".plate .points"]).to_have_text(["20", "19", "19", "19"])
    await ayse.press("#rack .slot:has([data-tile=k9])")
    await ayse.press("#finish")
    await expect(ayse["#notice"]).to_contain_text("bu taşı atarak değil")

    await ayse.carry("#rack .slot:has([data-tile=y4])", "#middle")

    result = "[data-sheet=resting] .result"
    await expect(ayse["#round-title"]).to_have_text("Eli bitirdin!")
    await expect(ayse[f"{result} .group:not(.put-down)"]).to_have_count(4)
    await expect(ayse[f"{result} .put-down [data-tile=y4]"]).to_be_visible()
    await expect(ayse[f"{result} li"]).to_have_text(["Ayşe20", "Mehmet17", "Zeynep17", "Can17"])
    await ayse.press("#ready")
    for program in programs:
        await program.send(Ready(round=1))
    await expect(ayse["#pile"]).to_have_text("48")
    await expect(ayse["[data-sheet=resting]"]).to_be_hidden()


async def test_a_false_joker_says_what_it_stands_for_and_the_keyboard_arranges_and_finishes(among_programs):
    ayse, _ = await among_programs(planted=GROUPS.replace("k2 b2 y2", "k5 b5 f") + " k7")
    await expect(ayse["#rack .false"]).to_have_attribute("aria-label", "sahte okey, sarı 5 yerine")
    first = (await rack(ayse))[0]

    for key in ["ArrowRight", "Enter", "ArrowDown", "Enter"]:
        await ayse.page.keyboard.press(key)
    assert (await rack(ayse))[12] == first
    await ayse.page.keyboard.press("b")

    await expect(ayse["#ending-title"]).to_have_text("Eli bitirdin!")


async def test_leaving_hands_the_seat_to_a_labelled_bot_until_the_page_is_opened_again(
    among_programs, person
):
    ayse, (mehmet, *_) = await among_programs(planted=GROUPS.replace("b12", "k7") + " k11")
    table = ayse.page.url
    spectator = await person(table)

    for selector in ("#open-menu", "#leave", "#question-yes"):
        await ayse.press(selector)

    await expect(spectator["#plate-0 .bot"]).to_have_text("yerinde bilgisayar")
    await expect(spectator["#rack .tile"]).to_have_count(0)
    await ayse.page.wait_for_url("/")
    await ayse.page.goto(table)
    await expect(spectator["#plate-0 .bot"]).to_have_text("misafir")
    assert not mehmet.table.outcome


async def test_the_verifier_says_no_to_a_changed_deal_draw_or_discard(guest, person):
    client = await guest()
    table = await client.host("okey", against="easy")
    ayse = await person(f"/t/{table}", client=client)
    await play_by_keyboard(ayse)
    record = json.loads(await client.record(table))

    def event(lie, kind):
        return next(e["event"] for c in lie["commits"] for e in c["events"] if e["event"]["type"] == kind)

    lies = [
        (lambda lie: lie["fairness"]["deals"][0]["racks"].reverse(), "dağıtılmamış"),
        (lambda lie: lie["fairness"]["deals"][0].update(indicator="f"), "dağıtılmamış"),
        (lambda lie: event(lie, "dealt")["tiles"].pop(), "dağıtılmamış"),
        (lambda lie: event(lie, "received").update(tile="r0"), "vermediği bir taş"),
        (lambda lie: event(lie, "discarded").update(tile="r0"), "vermediği bir taş"),
        (lambda lie: lie.update(commits=lie["commits"][:2]), "sana gösterilen taşlar"),
        (lambda lie: lie["fairness"]["contributions"].__setitem__(2, "ab" * 32), "bilgisayarın"),
    ]
    for change, words in lies:
        change(lie := copy.deepcopy(record))
        verdict, report = await ayse.verdict(on=lie)
        assert (verdict, words in report) == ("no", True), report


async def test_five_triples_are_told_why_they_do_not_finish(among_programs):
    ayse, _ = await among_programs(planted="r1 r2 r3  r9 k9 y9  b4 b5 b6  k11 k12 k13  y10 y11 y12")

    for button in ("#by-groups", "#finish"):
        await ayse.press(button)
        await expect(ayse["#notice"]).to_contain_text("hangisini atsan bir per bozulur")


async def test_a_double_tap_on_the_left_discard_only_takes_it(among_programs):
    ayse, programs = await among_programs(PHONE, f"{GROUPS} k7")
    playing = asyncio.gather(*map(play_plainly, programs))
    await ayse.press_twice("#rack .slot:has([data-tile=k7])")
    await expect(ayse["#controls"]).to_have_attribute("data-step", "draw")

    await ayse.press_twice("#heap-3")

    await expect(ayse["#rack .tile"]).to_have_count(15)
    await expect(ayse["#history"]).to_be_hidden()
    playing.cancel()
