"""The pure parts of the okey and 101 pages, under Node."""

import random
from collections import Counter

import pytest
from msgspec import to_builtins

from kahvehane_okey.rules.tiles import FULL_SET
from kahvehane_okey.rules.yuzbir import YUZBIR
from tests.support import node
from tests.support.okey import INDICATOR
from tests.support.yuzbir import FIVE_PAIRS, OPENING, Bench, melds

# Each rack is stored as a page would have left it, and the phone is then turned twice.
TURN_TWICE = """async ([game, indicator, startsUpright, racks]) => {
    const Rack = Object.values(await import(`./${game}/rack.js`)).find((each) => each.prototype);
    let isUpright, resize;
    document.documentElement.clientHeight = 844;
    globalThis.matchMedia = () => ({ matches: isUpright });
    globalThis.addEventListener = (_, listener) => (resize = listener);
    return racks.map((slots) => {
        isUpright = startsUpright;
        localStorage.getItem = () => JSON.stringify([0, slots, indicator]);
        const rack = new Rack("table");
        return [0, 1].map(() => {
            isUpright = !isUpright;
            resize();
            const stretches = rack.stretches().map((each) => each.map((slot) => rack.slots[slot]).join(" "));
            return { slots: rack.slots, stretches };
        });
    });
}"""
WHY_NOT = """async ([name, sight, what]) => (await import("./yuzbir/table-moves.js"))[name](sight, what)"""
LESSONS_DUE = """async ([sight, hasOpened]) => {
    document.querySelector = () => null;
    const { lessonsFor } = await import("./yuzbir/lessons.js");
    const hand = { sight, hasOpened, step: "discard", okey: "y5", ready: [] };
    return lessonsFor({ hand }, { table: {} }).filter(({ when }) => when?.()).map(({ name }) => name);
}"""
GROUPS = ["r6 b6 y6", "b7 b8 b9", "k2 k3 k4 k5", "r9 r10 r11 r12 r13", "y1 y1", "k13 k13", "b11 y5 b13"]


def slots_of(text):
    return [None if each == "." else each for each in text.replace("|", "").split()]


def scattered_rack(chance, size, width, height):
    """Some groups among single tiles, with as many gaps as will go. Returns its slots and its groups."""
    while True:
        groups = chance.sample(GROUPS, chance.randint(1, 5))
        singles = size - sum(len(group.split()) for group in groups)
        stretches = [group.split() for group in groups]
        loose = chance.sample(FULL_SET, max(0, singles))
        while loose:
            stretches.append([loose.pop() for _ in range(min(len(loose), chance.choice([1, 1, 1, 3])))])
        chance.shuffle(stretches)
        rows = [[] for _ in range(height)]
        for stretch in stretches:
            min(rows, key=len).extend([*stretch, None])
        if singles >= 0 and all(len(row) <= width + 1 for row in rows):
            return [slot for row in rows for slot in (row + [None] * width)[:width]], groups


def sight_of(rack, options=None, **position):
    return to_builtins(YUZBIR.view(Bench(**options or {}).given(rack, **position).state, 0))


def test_a_hand_arranged_rack_keeps_its_melds_when_the_phone_turns_and_is_the_same_when_it_turns_back():
    upright = slots_of(
        "b1 b5 . k1 . k1 . k10 . | k4 . r13 . r3 . r9 . y4 | y13 y3 . y8 . r6 b6 y6 . |"
        " b7 b8 b9 . b8 b9 b10 . ."
    )

    [(turned, back)] = node.evaluate(TURN_TWICE, ["yuzbir", INDICATOR, True, [upright]])

    assert {"r6 b6 y6", "b7 b8 b9", "b8 b9 b10"} <= set(turned["stretches"])
    assert (len(turned["slots"]), back["slots"]) == (33, upright)


@pytest.mark.parametrize(
    ("game", "size", "width", "height"),
    [("okey", 15, 9, 3), ("okey", 15, 12, 2), ("yuzbir", 22, 9, 4), ("yuzbir", 22, 11, 3)],
)
def test_every_group_survives_a_change_of_shape(game, size, width, height):
    chance = random.Random(1)
    racks = [scattered_rack(chance, size, width, height) for _ in range(200)]

    answers = node.evaluate(TURN_TWICE, [game, INDICATOR, width == 9, [slots for slots, _ in racks]])

    for (slots, groups), (turned, back) in zip(racks, answers, strict=True):
        assert len(turned["slots"]) != len(slots)
        assert Counter(filter(None, turned["slots"])) == Counter(filter(None, slots))
        assert set(groups) <= set(turned["stretches"]), slots
        assert back["slots"] == slots


def test_a_stretch_longer_than_a_row_is_cut_between_its_groups():
    wide = slots_of("r1 r2 r3 r4 k7 k8 k9 k10 b2 b3 b4 b5 | y9 y11 . . . . . . . . . .")

    [(turned, _)] = node.evaluate(TURN_TWICE, ["okey", INDICATOR, False, [wide]])

    assert turned["stretches"][0].split()[-1] in ("r4", "k10")


@pytest.mark.parametrize(
    ("rack", "selected", "position", "words"),
    [
        ("r8 k1 k13", "k1", {}, "The selected tile fits no meld. Select one with a +."),
        ("b8 k1 k13", "k1", {}, "The selected tile fits no meld."),
        ("b8 k1 k13", None, {}, "None of your tiles fits a meld on the table."),
        ("r8", "r8", {}, "You must keep one tile to discard."),
        ("r8 k1", "r8", {"laid_off": ((0, "low"),) * 2}, "Each end of a run takes only two tiles in a turn."),
        ("y5 k1", None, {}, "To lay off an okey, select it first."),
    ],
)
def test_laying_off_says_what_is_in_the_way(rack, selected, position, words):
    sight = sight_of(rack, laid={0: "r9 r10 r11"}, **position)

    assert node.evaluate(WHY_NOT, ["whyNotLaidOff", sight, selected]) == words


@pytest.mark.parametrize(
    ("chosen", "options", "position", "words"),
    [
        (OPENING, {}, {}, ""),
        ("r9 r10 r11, b4 y5 b6", {}, {}, "Opening needs 101 points: 56 more."),
        (OPENING, {"threshold": 121}, {}, "Opening needs 121 points: 20 more."),
        (FIVE_PAIRS, {"katlamali": True}, {"laid": {1: "b1 b1"}}, "Opening needs 6 pairs: 1 more."),
        (OPENING, {}, {"taken": "r1"}, "The tile that you took must go on the table, or be put back."),
    ],
)
def test_the_preview_says_by_how_much_an_opening_falls_short(chosen, options, position, words):
    sight = sight_of(f"{chosen} r1", options, **position)

    assert node.evaluate(WHY_NOT, ["whyNotLaid", sight, to_builtins(melds(chosen))]) == words


@pytest.mark.parametrize(
    ("position", "taught"),
    [
        ({}, set()),
        ({"laid": {0: "r9 r10 r11"}}, {"lay_more", "finish"}),
        ({"laid": {0: "b4 y5 b6"}}, {"lay_more", "swap", "finish"}),
        ({"pile": 8}, {"lay_more", "swap", "finish"}),
    ],
)
def test_the_guide_teaches_the_rest_of_101_after_opening_or_else_late_in_the_hand(position, taught):
    due = node.evaluate(LESSONS_DUE, [sight_of("b5 k1", **position), "laid" in position])

    assert set(due) == taught | {"discard"}
