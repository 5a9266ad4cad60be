import asyncio
import json
import re
from contextlib import AsyncExitStack

import pytest
from playwright.async_api import expect

from kahvehane_okey.rules import OKEY
from kahvehane_okey.rules.tiles import okey_of
from kahvehane_okey.rules.yuzbir import YUZBIR, Meld
from kahvehane_okey.rules.yuzbir.melds import is_valid
from tests.support.browsing import DESKTOP, PHONE
from tests.support.forgeries import KEYS
from tests.support.offline_table import FAR_AHEAD, OfflineTable
from tests.support.okey import seated
from tests.support.planting import rewrite, store
from tests.support.vectors import vectors
from tests.support.yuzbir import CROWDED, FIVE_PAIRS, OPENING, arranged, play_as_orta

SIDEWAYS = PHONE | {"viewport": {"width": 640, "height": 360}}
RACK = "all => all.map(slot => slot.firstChild?.dataset.tile ?? null)"


def tile(name):
    return f"#rack .slot:has([data-tile={name}]) >> nth=0"


@pytest.fixture
async def to_move(site, guest, person):
    """Seats a browser at seat 0 with three programs, in a position if one is given."""
    async with AsyncExitStack() as stack:

        async def seat(rack=None, device=PHONE, options=None, **position):
            host, *others = people = [await guest(name) for name in ("Ayşe", "Mehmet", "Zeynep", "Can")]
            table = await host.host("yuzbir", options)
            if rack:
                async with seated(people, table, YUZBIR):
                    await rewrite(site, table, lambda state: arranged(state, rack, **position), seat=0)
            ayse = await person(f"/t/{table}", device, host, reduced_motion="reduce")
            programs = await stack.enter_async_context(seated(others, table, YUZBIR))
            if rack:
                await ayse.next_step()
            return ayse, programs

        yield seat


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["mouse", "finger"])
async def test_opening_laying_off_swapping_and_finishing_on_an_okey(to_move, device):
    rack = "r9 r10 r11 k12 b12 y12 k8 k9 k10 k11 r1 r2 r3 b5 y13 b7 b8"
    ayse, _ = await to_move(rack, device, laid={2: "b4 y5 b6, r13 k13 b13"})

    await ayse.press("#by-groups")
    await expect(ayse["#worth"]).to_have_text("110 / 101 0 çift")
    await expect(ayse["#rack .playable"]).to_have_count(3)
    await ayse.press("#lay")
    await expect(ayse["#preview-total"]).to_have_text("110 sayı")
    await ayse.press("#preview-yes")
    await expect(ayse["#melds .own .meld"]).to_have_count(4)
    await ayse.carry(tile("b5"), "[data-meld='0']")
    await expect(ayse[tile("y5")]).to_be_visible()
    await ayse.next_step()
    await ayse.press("#lay-off")
    await expect(ayse["#rack .tile"]).to_have_count(1)
    await ayse.next_step()
    await ayse.carry(tile("y5"), "#heap-0")

    await expect(ayse[".hand-scores .own td"].last).to_have_text("−202")
    await ayse.press("#final-yazboz")
    await expect(ayse["#yazboz"]).to_contain_text(re.compile("bitti.*açamadı.*okeyle: ×2"))


async def test_an_arranged_opening_survives_a_refusal_a_reload_and_a_lost_connection(to_move):
    ayse, _ = await to_move(f"{OPENING} y13 r1")
    await ayse.press("#lay")
    await expect(ayse["#notice"]).to_contain_text("101 sayı ya da 5 çift")
    await ayse.press("#by-groups")
    slots = await ayse["#rack .slot"].evaluate_all(RACK)

    await ayse.press("#lay")
    await ayse["#preview input"].first.uncheck()
    await expect(ayse["#preview-obstacle"]).to_have_text(re.compile(r"101 sayı gerekiyor: \d+ eksik"))
    await expect(ayse["#preview-yes"]).to_be_disabled()
    await ayse.page.reload()
    await ayse.next_step()
    await ayse.page.context.set_offline(True)
    await expect(ayse["#link"]).to_have_attribute("data-state", "offline")
    assert await ayse["#rack .slot"].evaluate_all(RACK) == slots
    await ayse.press("#lay")
    await ayse.press("#preview-yes")
    await ayse.page.context.set_offline(False)

    await expect(ayse["#melds .own .owner b"]).to_be_visible()
    await expect(ayse["#points"]).to_contain_text("Kalan")


async def test_by_keys_a_taken_tile_goes_back_and_pairs_open(to_move):
    ayse, _ = await to_move(f"{FIVE_PAIRS} k1 b2", DESKTOP, offered="y1")
    keys = ayse.page.keyboard

    await keys.press("a")
    await expect(ayse["#put-back"]).to_be_enabled()
    await keys.press("g")
    await expect(ayse["#hint"]).to_have_text("Desteden çek.")
    await keys.press("d")
    await expect(ayse["#discard"]).to_be_enabled()
    await keys.press("c")
    await keys.press("e")
    await keys.press("Enter")

    await expect(ayse["#spoken"]).to_have_text(re.compile(r"Ayşe [56] çift ile açtı"))


async def test_the_house_penalties_are_announced_and_written_on_the_score_sheet(to_move):
    options = {"threshold": 51, "fed_penalty": True, "put_back_penalty": True}
    position = {"offered": "b12", "penalties": ((), ("put_back",), (), ())}
    ayse, _ = await to_move("k12 y12 b4 b5 b6 r1 y9", options=options, **position)
    await ayse.press("#heap-3")
    await ayse.press("#put-back")
    await expect(ayse["#question-text"]).to_contain_text("cezası 101")
    await ayse.press("#question [value=no]")

    await ayse.press("#by-groups")
    await expect(ayse["#points"]).to_have_text("51 / 51")
    await ayse.press("#lay")
    await ayse.press("#preview-yes")

    await expect(ayse["#notice"]).to_have_text("Can el açtırdı: +120")
    await ayse.press("#open-yazboz")
    await expect(ayse["#yazboz tbody td"]).to_have_text(
        ["…", "…+101 taşı geri bıraktı", "…", "…+120 el açtırdı"]
    )


async def test_a_replay_says_who_fed_an_opening(site, guest, person):
    players = [(await guest()).id for _ in range(4)]
    match = OfflineTable(YUZBIR, 5, players, FAR_AHEAD, threshold=51, fed_penalty=True).play().revealed()
    fed = max(match.state.felt.fed)

    at = await person(f"/t/{await store(site, match)}/replay")

    await expect(at["#turns"]).to_contain_text(f"el açtırdı (+{fed})")


async def test_an_okey_is_laid_off_at_the_end_that_is_touched(to_move):
    ayse, _ = await to_move("y5 k1 k13", laid={0: "r7 r8 r9"})

    await ayse.press(tile("y5"))
    await ayse[".meld.takes .tile"].first.tap()

    await expect(ayse[".meld .tile"].first).to_have_attribute("data-tile", "y5")


async def test_a_playable_discard_asks_first_unless_that_is_turned_off(to_move):
    ayse, _ = await to_move("r8 k1 k13", laid={2: OPENING})
    await ayse.press_twice(tile("r8"))
    await expect(ayse["#question-text"]).to_contain_text("işlek")
    await ayse.press("#question [value=no]")

    await ayse.press("#open-menu")
    await ayse["#prefer-warnings"].uncheck()
    await ayse.press("#menu header button")
    await ayse.carry(tile("r8"), "#heap-0")

    await expect(ayse["#notice"]).to_have_text("Ayşe işlek taş attı: +101")
    await ayse.press("#open-yazboz")
    await expect(ayse["#yazboz tbody td"].first).to_contain_text("+101 işlek taş attı")


@pytest.mark.parametrize("device", [PHONE, SIDEWAYS], ids=["upright", "sideways"])
async def test_a_full_rack_and_a_crowded_table_fit_a_phone(to_move, device):
    ayse, _ = await to_move(f"{OPENING} r1 r4 b13 y1 y9 f k9 b2", device, laid=CROWDED)

    for part in await ayse["#rack .tile, .meld, .plate, .heap, .actions button:visible"].all():
        await expect(part).to_be_in_viewport(ratio=0.99)
    sizes = await ayse[".meld, .slot:not([hidden])"].evaluate_all(
        "all => all.map(each => Math.min(each.offsetWidth, each.offsetHeight))"
    )
    assert (await ayse["#rack .tile"].count(), min(sizes) >= 24) == (22, True)


async def test_a_whole_hand_is_verified_against_the_browsers_own_notes(to_move):
    ayse, programs = await to_move()
    playing = asyncio.gather(*map(play_as_orta, programs))
    await ayse["#prefer-warnings"].evaluate("box => box.checked = false")

    while (step := await ayse.next_step()) != "end":
        await ayse.press("#pile" if step == "draw" else "#by-groups")
        if step == "discard":
            await ayse.carry("#rack .slot:has(.tile) >> nth=-1", "#heap-0")
    await playing

    verdict, report = await ayse.verdict()
    assert (verdict, "kendi katkısıyla" in report) == ("yes", True)
    await ayse.page.keyboard.press("Escape")
    await ayse.press("#replay-link")
    await expect(ayse["#turns button"].first).to_be_attached()
    await ayse.press("#last")
    await expect(ayse["#now"]).to_contain_text(re.compile(r"Ayşe\W+\d{3}"))


async def test_a_friend_chooses_to_be_the_hosts_partner(person):
    host = await person("/", reduced_motion="reduce")
    await host.choose("yuzbir")
    await host["#name"].fill("Ayşe")
    await host["[name='yuzbir.partners']"].check()
    await host.press("#host [value=friends]")
    await expect(host["#invitation"]).to_have_value(re.compile("/t/"))
    friend = await person(host.page.url, PHONE, reduced_motion="reduce")
    await friend["#name"].fill("Mehmet")

    await friend.press("#join [data-place='3']")
    await expect(friend[".sheet:visible .stand-up"]).to_be_visible()
    await expect(friend["#invitation"]).to_be_hidden()
    await friend.press("[data-sheet=invite] [data-place='2']")
    await expect(host["[data-sheet=invite] fieldset"].first).to_contain_text("Mehmet")
    await host.press("#start")

    await expect(friend["#plate-2"]).to_contain_text(re.compile("Ayşe.*eşin"))
    await expect(host["#plate-2"]).to_contain_text(re.compile("Mehmet.*eşin"))
    await expect(friend["#rack .tile"].nth(20)).to_be_visible()
    notes = await friend.page.evaluate(
        "async () => (await import('/static/fairness/notes.js')).notesOn(location.pathname.slice(3))"
    )
    assert (notes["seat"], notes["reseated"], notes["computers"]) == (2, False, [1, 3])


async def test_the_browsers_solver_matches_every_vector_and_fits_the_rack(person):
    cases = vectors("okey101-racks")

    found = await (await person("/help")).page.evaluate(
        """async (cases) => {
            const { bestMelds, bestPairs, finishingMelds } = await import("/static/yuzbir/solver.js");
            const { pointsOf, tilesIn } = await import("/static/yuzbir/melds.js");
            const { lessOne } = await import("/static/okey/sight.js");
            const { okeyOf } = await import("/static/okey/tiles.js");
            const rack = new (await import("/static/yuzbir/rack.js")).Rack101("vectors");
            function onTheRack(melds, { indicator, tiles }) {
                rack.layOut(melds.map((meld) => meld.tiles), tilesIn(melds).reduce(lessOne, tiles));
                const read = rack.arranged(okeyOf(indicator)).map(({ readings }) => `${readings[0].tiles}`);
                const allRead = melds.every((meld) => read.includes(`${meld.tiles}`));
                return allRead && rack.slots.filter(Boolean).length;
            }
            return JSON.stringify(JSON.parse(cases).map((each) => {
                const { indicator, tiles } = each;
                const melds = bestMelds(indicator, tiles, tiles.length === 22);
                const pairs = bestPairs(indicator, tiles);
                const finishes = tiles.length === 22 ? !!finishingMelds(indicator, tiles) : null;
                const answer = [pointsOf(melds, okeyOf(indicator)), pairs.length, finishes];
                return { melds, answer, held: [onTheRack(melds, each), onTheRack(pairs, each)] };
            }));
        }""",
        json.dumps(cases),
    )

    for case, each in zip(cases, json.loads(found), strict=True):
        assert each["answer"] == [case["max_points"], case["max_pairs"], case["can_finish"]], case
        assert all(is_valid(Meld(**meld), okey_of(case["indicator"])) for meld in each["melds"]), case
        assert each["held"] == [len(case["tiles"])] * 2, case


async def test_the_browsers_rules_accept_what_the_referee_does(person):
    page = (await person("/help")).page
    options = [{"partners": n % 2 == 1, "katlamali": n % 3 == 1} for n in range(6)]
    records = [
        OfflineTable(YUZBIR, n, hands=5, **each).play().revealed().record() for n, each in enumerate(options)
    ]
    records += [
        OfflineTable(OKEY, points=points, partners=True)
        .play_for_the_absent(everyone=True)
        .revealed()
        .record()
        for points in (0, 6)
    ]

    faults = await page.evaluate(
        """async (text) => {
            const { verify } = await import("/static/fairness/verify.js");
            await import("/static/yuzbir/verifier.js");
            const [records, keys] = JSON.parse(text);
            return records.map((record) => verify(record, null, keys).fault);
        }""",
        json.dumps([records, KEYS]),
    )

    assert all(f'"{kind}"' in json.dumps(records) for kind in ("swapped", "laid_off", "pair", "took"))
    assert faults == [None] * len(records)


async def test_laying_off_spares_the_players_own_melds_and_a_tile_to_discard(to_move):
    ayse, _ = await to_move("r8 k8 b8 k1 k13", laid={0: "r9 r10 r11, k2 k3 k4, k10 k11 k12"})
    await ayse.press("#by-groups")

    await ayse.press("#lay-off")
    await expect(ayse["#rack .tile"]).to_have_count(4)
    await ayse.next_step()
    await ayse.press("#lay-off")

    await expect(ayse["#notice"]).to_contain_text("İşlenecek boşta taşın yok")
    await expect(ayse["#rack .in-meld"]).to_have_count(3)
