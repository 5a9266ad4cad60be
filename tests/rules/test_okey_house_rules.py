"""The house rules of okey and 101, in the referee, the computers and both verifiers."""

import json
import re
from copy import deepcopy

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec import to_builtins
from msgspec.structs import replace

from kahvehane.records.signing import canonical
from kahvehane_audit import verify
from kahvehane_gateway.http.rendering import game_words, template_exports
from kahvehane_okey.bot.yuzbir.turn import LEVELS, choose
from kahvehane_okey.rules import OKEY, Finish, Show
from kahvehane_okey.rules.yuzbir import YUZBIR, Discard, Draw, Lay, PutBack, Take
from kahvehane_okey.rules.yuzbir.events import Score, TileReturned
from tests.support import node
from tests.support.forgeries import KEYS, found
from tests.support.offline_table import SIGNING_KEY, OfflineTable
from tests.support.okey import GROUPS, PAIRS, dealt
from tests.support.pure_table import refused
from tests.support.yuzbir import FIVE_PAIRS, OPENING, Bench, melds

CHECK_PLAY = """async (records) => {
    const { checkPlay } = await import("./fairness/play.js");
    const { OKEY_RULES } = await import("./okey/legality.js");
    const { YUZBIR_RULES } = await import("./yuzbir/legality.js");
    const rules = { okey: OKEY_RULES, yuzbir: YUZBIR_RULES };
    return records.map((record) => checkPlay(record, rules[record.game]).fault?.kind ?? null);
}"""


def setup_of(game, **options):
    return game.setup(options, game.settings_type(), None)


def under_indicator(indicator, rack, **options):
    bench = dealt(rack, **options)
    bench.state = replace(bench.state, felt=replace(bench.state.felt, indicator=indicator))
    return bench


def opened_with_taken(opening, taken, **options):
    """Seat 3 discarded the tile, and seat 0 has one more left."""
    rack = f"{opening.replace(taken, '', 1)} r1"
    bench = Bench(**options).given(rack, offered=taken)
    bench.move(Take)
    bench.move(Lay, melds(opening))
    return bench


def next_of(level, bench):
    return choose(LEVELS[level], YUZBIR.view(bench.state, 0), 1)


def test_defaults_are_not_stored():
    defaults = {"pace": "usual", "threshold": 101, "fed_penalty": False, "put_back_penalty": False}

    assert setup_of(OKEY, renkli=False, pace="usual").options == {"points": 0, "partners": False}
    assert setup_of(YUZBIR, **defaults).options == {"hands": 1, "katlamali": False, "partners": False}
    assert set(to_builtins(TileReturned(0, "r1"))) == {"type", "seat", "tile"}
    assert set(to_builtins(Score(202, "unopened", ()))) == {"points", "basis", "penalties"}


@pytest.mark.parametrize("options", [{"threshold": 100}, {"pace": "fast"}, {"renkli": True}])
def test_an_unknown_house_rule_is_refused(options):
    with refused("bad_options"):
        setup_of(YUZBIR, **options)


@pytest.mark.parametrize("game", [OKEY, YUZBIR])
@pytest.mark.parametrize(("pace", "turn"), [("quick", 15_000), ("usual", 30_000), ("slow", 60_000)])
def test_the_pace_scales_the_turn_and_the_reserve_but_not_the_rest(game, pace, turn):
    timing = setup_of(game, pace=pace).timing

    assert (timing.turn, timing.reserve, timing.rest) == (turn, 2 * turn, 8000)


@pytest.mark.parametrize(
    ("indicator", "hand", "options", "cost"),
    [
        ("r7", GROUPS, {"points": 20, "renkli": True}, 4),
        ("k7", PAIRS, {"points": 20, "renkli": True}, 8),
        ("b5", GROUPS, {"points": 20, "renkli": True}, 2),
        ("y4", GROUPS, {"points": 20, "renkli": True}, 2),
        ("r7", GROUPS, {"points": 20}, 2),
        ("r7", GROUPS, {"renkli": True}, 2),
    ],
)
def test_renkli_doubles_a_scored_finish_under_a_red_or_black_indicator(indicator, hand, options, cost):
    bench = under_indicator(indicator, f"{hand} y13", **options)

    bench.send(0, Finish("y13", turn=bench.table.turn.number))

    assert bench.state.felt.result.cost == cost


def test_renkli_does_not_double_showing():
    bench = under_indicator("r7", f"{GROUPS} r7", points=20, renkli=True)

    bench.send(0, Show(bench.table.round))

    assert bench.state.felt.scores == (20, 19, 19, 19)


def test_the_threshold_is_what_melds_need_and_leaves_pairs_alone():
    worth_51 = "k12 b12 y12, b4 y5 b6"

    Bench(threshold=51).given(f"{worth_51} r1").move(Lay, melds(worth_51))
    Bench(threshold=121).given(f"{FIVE_PAIRS} r1").move(Lay, melds(FIVE_PAIRS))
    with refused("too_few_points"):
        Bench(threshold=81).given(f"{worth_51} r1").move(Lay, melds(worth_51))
    with refused("too_few_points"):
        Bench(threshold=121).given(f"{OPENING} r1").move(Lay, melds(OPENING))


@pytest.mark.parametrize(
    ("opening", "taken", "is_on", "penalty"),
    [
        (OPENING, "r11", True, 110),
        (FIVE_PAIRS, "k7", True, 140),
        (f"{OPENING}, y3 y4 f", "f", True, 50),
        (OPENING, "y5", True, 0),
        (OPENING, "r11", False, 0),
    ],
)
def test_a_discard_that_opens_costs_ten_or_twenty_times_its_number(opening, taken, is_on, penalty):
    assert opened_with_taken(opening, taken, fed_penalty=is_on).felt.fed == (0, 0, 0, penalty)


def test_the_fed_penalty_is_not_doubled_and_ends_with_its_hand():
    bench = opened_with_taken(OPENING, "r11", fed_penalty=True, hands=3)

    bench.move(Discard, "r1")
    bench.wait(8)

    assert [score.points for score in bench.felt.sheet[0].scores] == [-202, 404, 404, 514]
    assert bench.felt.fed == (0, 0, 0, 0)


def test_a_tile_taken_after_opening_costs_its_discarder_nothing():
    bench = Bench(fed_penalty=True).given("r9 r10 r1", laid={0: "k2 k3 k4"}, offered="r11")

    bench.move(Take)
    bench.move(Lay, melds("r9 r10 r11"))

    assert bench.felt.fed == (0, 0, 0, 0)


@pytest.mark.parametrize(
    ("is_on", "times_out", "points"), [(True, False, 303), (True, True, 202), (False, False, 202)]
)
def test_putting_back_costs_101_unless_time_ran_out(is_on, times_out, points):
    bench = Bench(put_back_penalty=is_on).given("r1 k9 b13", offered="k13")
    bench.state = replace(bench.state, pile=("b2",))
    bench.move(Take)

    if times_out:
        bench.wait(90)
    else:
        bench.move(PutBack)
        bench.move(Draw)
        bench.move(Discard, "r1")

    assert bench.felt.sheet[0].scores[0].points == points


@pytest.mark.parametrize("level", LEVELS)
def test_every_computer_opens_at_the_tables_threshold(level):
    def opens(rack, threshold):
        bench = Bench(threshold=threshold).given(f"{rack} r1 k9 b13", pile=0)
        return isinstance(next_of(level, bench), Lay)

    assert (opens("k12 b12 y12, b4 y5 b6", 51), opens(OPENING, 121)) == (True, False)


@pytest.mark.parametrize("level", ["medium", "hard"])
def test_a_computer_discards_lower_while_feeding_costs_a_penalty(level):
    def discard(**options):
        return next_of(level, Bench(**options).given("r1 k12", laid={0: "b7 b8 b9"})).tile

    assert (discard(), discard(fed_penalty=True)) == ("k12", "r1")


@pytest.mark.parametrize("level", LEVELS)
def test_no_computer_takes_a_tile_that_it_would_put_back(level):
    dear_rack = "r13 k12 b13 y12 r11 k10 b11 y10 r9 k8 b9 y8"
    bench = Bench(put_back_penalty=True).given(dear_rack, laid={0: "r2 r2"}, offered="k1")

    assert isinstance(next_of(level, bench), Draw)


@pytest.mark.parametrize(
    ("game", "options", "terms", "sentences"),
    [
        (OKEY, {}, "Okey · 1 hand", 0),
        (OKEY, {"renkli": True}, "Okey · 1 hand", 0),
        (OKEY, {"points": 6, "renkli": True, "pace": "slow"}, "Okey · 6 points · Renkli · Slow pace", 2),
        (YUZBIR, {}, "101 Okey · 1 hand", 0),
        (
            YUZBIR,
            {"threshold": 51, "fed_penalty": True, "put_back_penalty": True, "pace": "quick"},
            "101 Okey · 1 hand · Opens at 51 · Feeding penalty · Put-back penalty · Quick pace",
            4,
        ),
    ],
)
def test_pages_name_and_explain_the_house_rules_in_force(game, options, terms, sentences):
    words = game_words("en", game.name)
    stored = setup_of(game, **options).options

    assert words["terms"](stored, None) == terms
    assert re.fullmatch(f"(<li>[^<]+</li>){{{sentences}}}", words["house_rules"](stored))


@pytest.mark.parametrize(
    ("game", "names"),
    [(OKEY, {"renkli", "pace"}), (YUZBIR, {"threshold", "fed_penalty", "put_back_penalty", "pace"})],
)
def test_the_hosts_inputs_offer_every_house_rule_and_start_on_the_defaults(game, names):
    html = template_exports("tr", f"{game.name}/house_rules.html")["inputs"]()
    fields = re.findall(rf'name="{game.name}\.(\w+)" value="(\w+)" ?(checked)?', html)

    assert {name for name, _, _ in fields} == names
    for name, text, checked in fields:
        value = int(text) if text.isdigit() else {"true": True}.get(text, text)
        assert (name not in setup_of(game, **{name: value}).options) == bool(checked)


def match_with_every_penalty():
    table = OfflineTable(YUZBIR, hands=3, threshold=51, fed_penalty=True, put_back_penalty=True, pace="quick")
    for turns, times_out in ((1, False), (2, True)):
        turn = table.play(turns).table.turn
        table.send(turn.seat, Take(turn=turn.number))
        if times_out:
            table.wait(45_000)
        else:
            table.send(turn.seat, PutBack(turn=turn.number, step=1))
    return table.play().revealed().record()


def renkli_match():
    table = OfflineTable(OKEY, points=20, renkli=True, pace="slow")
    return table.play_for_the_absent(everyone=True).revealed().record()


def without_option(record, name):
    forged = deepcopy(record)
    for setup in (forged["setup"], found(forged, "opened")[0][1]["setup"]):
        del setup["options"][name]
    return forged


def fault_in(record):
    """Once the site has signed it, so that only the play can be at fault."""
    signature = Ed25519PrivateKey.from_private_bytes(SIGNING_KEY).sign(canonical(record))
    record["signature"]["value"] = signature.hex()
    fault = verify(json.dumps(record).encode(), KEYS).fault
    return fault and fault.kind


def test_both_verifiers_hold_a_record_to_its_house_rules():
    yuzbir = match_with_every_penalty()
    okey = renkli_match()
    spared = deepcopy(yuzbir)
    del found(spared, "tile_returned")[0][1]["penalty"]
    forged = [without_option(yuzbir, name) for name in ("threshold", "fed_penalty", "put_back_penalty")]
    forged += [without_option(okey, "renkli"), spared]
    records = [yuzbir, okey, *forged]

    in_python = [fault_in(record) for record in records]

    assert [event.get("penalty") for _, event in found(yuzbir, "tile_returned")] == ["put_back", None]
    assert in_python == [None, None, "move", "move", "move", "score", "move"]
    assert node.evaluate(CHECK_PLAY, records) == [None, None] + ["move"] * len(forged)
