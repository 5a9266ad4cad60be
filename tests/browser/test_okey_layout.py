"""At okey and 101, words are whole, and nothing lies over what a player needs."""

import pytest
from playwright.async_api import expect

from kahvehane_okey.rules import OKEY, Leave
from kahvehane_okey.rules.yuzbir import YUZBIR
from kahvehane_okey.rules.yuzbir.events import HandScored, Score
from tests.support.browsing import PHONE, SCREENS, UPRIGHT
from tests.support.okey import GROUPS, holding, seated
from tests.support.planting import rewrite
from tests.support.yuzbir import CROWDED, OPENING, arranged

FAULTS = """() => {
    const all = (wanted, within = document) =>
        [...within.querySelectorAll(wanted)].filter((each) => each.checkVisibility());
    const overlap = (...pair) => {
        const [a, b] = pair.map((each) => each.getBoundingClientRect());
        return Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
            && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
    };
    const under = (covers, parts) =>
        all(parts).filter((part) => all(covers).some((cover) => overlap(cover, part)));
    const faults = {
        cut: all(".plate .bot").filter((label) => label.scrollWidth > label.clientWidth),
        topless: all(".name, .owner bdi").filter((name) => getComputedStyle(name).overflowY !== "visible"),
        "under a bubble": under(".bubble", ".plate .points, .held"),
        "under a note": under(".over-table > *", "#rack"),
    };
    return Object.entries(faults).flatMap(([fault, parts]) =>
        parts.map((part) => `${fault}: ${part.closest("[id]").id} ${part.className}`));
}"""
SHOW_NOTES = """() => {
    document.getElementById("absent").hidden = false;
    document.getElementById("notice").textContent = "Süren doldu, senin yerine bir taş atıldı.";
}"""


def scored_okey(state):
    return holding(state, f"{GROUPS} k13")


def scored_yuzbir(state):
    hand = HandScored(None, (), (Score(-202, "finished", ()), Score(808, "unopened", ())) * 2)
    return arranged(state, f"{OPENING} r1 r4 b13 y1 y9 f k9 b2", laid=CROWDED, sheet=(hand,))


@pytest.mark.parametrize(
    ("game", "options", "position"),
    [(OKEY, {"points": 20}, scored_okey), (YUZBIR, {"hands": 3}, scored_yuzbir)],
    ids=["okey", "101"],
)
async def test_labels_scores_and_the_rack_stay_clear(site, guest, person, game, options, position):
    people = [await guest(name) for name in ("Ayşe", "İpek", "Zeynep", "Çağrı")]
    table = await people[0].host(game.name, options | {"partners": True})
    async with seated(people, table, game) as seats:
        await rewrite(site, table, position, seat=0)
        await seats[2].send(Leave())
    at = await person(f"/t/{table}", UPRIGHT, people[0], reduced_motion="reduce")
    await expect(at["#plate-2 .bot"]).to_have_text("eşin · yerinde bilgisayar")
    await expect(at[".avatar"].first).to_be_visible()
    await at.page.clock.install()  # so that the bubbles stay
    await at.page.clock.pause_at(await at.page.evaluate("Date.now() / 1000 + 1"))
    for each in people:
        await each.say(table, "Taşlar bir türlü gelmiyor, çaylar da soğudu")
    await expect(at[".bubble .said"]).to_have_count(4)

    for screen in SCREENS:
        await at.page.set_viewport_size(screen)
        await at.page.evaluate(SHOW_NOTES)
        assert await at.page.evaluate(FAULTS) == [], screen


async def test_the_score_table_of_the_help_gives_its_words_most_of_a_phone(person):
    at = await person("/help/yuzbir", PHONE)

    assert (await at["#score + table td"].first.bounding_box())["width"] > 200
