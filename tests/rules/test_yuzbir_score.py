import pytest
from msgspec.structs import replace

from kahvehane_okey.rules.yuzbir import YUZBIR, Discard, Lay
from tests.support.offline_table import OfflineTable
from tests.support.okey import tiles
from tests.support.yuzbir import OPENING, Bench, melds

MELDS = "k11 k12 k13"
PAIRS = "b1 b1"
PLAYABLE = ("playable_discarded",)


def hand_after(a_holds, a_opened, c_holds="r7 r8", penalties=((),) * 4, pile_out=False, **options):
    """A is seat 0. B has opened by melds and holds 20, C by pairs and holds 15, and D has not opened."""
    bench = Bench(**options)
    if a_opened:
        bench.given(a_holds, laid={0: a_opened, 1: MELDS, 2: PAIRS}, penalties=penalties)
    else:
        bench.given(f"{OPENING} {a_holds}").move(Lay, melds(OPENING))
    racks = (bench.state.racks[0], tiles("y9 y11"), tiles(c_holds), tiles("y5 r1 r13"))
    bench.state = replace(bench.state, racks=racks, pile=() if pile_out else bench.state.pile)
    bench.move(Discard, a_holds.split()[0])
    return bench


@pytest.mark.parametrize(
    ("hand", "points"),
    [
        pytest.param({"a_holds": "k10", "a_opened": MELDS}, [-101, 20, 30, 202], id="plain"),
        pytest.param({"a_holds": "y5", "a_opened": MELDS}, [-202, 40, 60, 404], id="okey last"),
        pytest.param({"a_holds": "r2", "a_opened": PAIRS}, [-202, 40, 60, 404], id="opened by pairs"),
        pytest.param({"a_holds": "y5", "a_opened": PAIRS}, [-404, 80, 120, 808], id="both"),
        pytest.param({"a_holds": "y5", "a_opened": None}, [-404, 808, 808, 808], id="elden on an okey"),
        pytest.param(
            {"a_holds": "y5", "a_opened": MELDS, "c_holds": "r7 r8 y5", "penalties": ((), (), (), PLAYABLE)},
            [-202, 40, 161, 505],
            id="penalties are not doubled",
        ),
        pytest.param(
            {"a_holds": "r2", "a_opened": MELDS, "penalties": ((), (), PLAYABLE, ()), "partners": True},
            [-101, 20, 101, 202],
            id="partners",
        ),
        pytest.param(
            {"a_holds": "r2 b7", "a_opened": MELDS, "pile_out": True}, [7, 20, 30, 202], id="pile out"
        ),
    ],
)
def test_each_worked_hand(hand, points):
    assert [score.points for score in hand_after(**hand).felt.sheet[0].scores] == points


def test_partners_add_their_scores_and_share_a_rank():
    outcome = hand_after("r2", MELDS, penalties=((), (), PLAYABLE, ()), partners=True).table.outcome

    assert (outcome.scores, outcome.ranks) == ((0, 222, 0, 222), (1, 3, 1, 3))


def test_the_lowest_total_ranks_first_and_equal_totals_tie():
    assert hand_after("r2", MELDS).table.outcome.ranks == (1, 2, 3, 4)
    assert hand_after("r2", None).table.outcome.ranks == (1, 2, 2, 2)


@pytest.mark.parametrize("hands", [1, 3, 11])
def test_a_match_has_its_number_of_hands_and_the_start_goes_round(hands):
    match = OfflineTable(YUZBIR, seed=hands, hands=hands).play()

    sheet = match.state.felt.sheet
    starters = [deal["first"] for deal in match.revealed().record()["fairness"]["deals"]]
    assert len(sheet) == hands
    assert starters == [(starters[0] + n) % 4 for n in range(len(starters))]
    assert match.table.outcome.scores == tuple(sum(hand.scores[n].points for hand in sheet) for n in range(4))
