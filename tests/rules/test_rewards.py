import pytest

from kahvehane.contracts.rewards import Standing
from kahvehane.log.results import ResultSeat
from kahvehane.table.events import Outcome
from kahvehane.table.placings import placings
from kahvehane_projections.rewards.rules import rewards_of
from tests.support.results import result

NEW = [Standing()] * 4


def gains(ended, standings=NEW, earlier_today=0):
    rewards = rewards_of(ended, standings[: len(ended.seats)], earlier_today)
    return rewards.why, [(share.change, share.cekirdek) for share in rewards.shares]


def test_elo_matches_the_worked_example():
    newcomer, veteran = Standing(1500, wins=9, losses=10), Standing(1700, wins=10, losses=10)

    # The newcomer expects 1 / (1 + 10^(200/400)) = 0.2403. 40 × 0.7597 = 30.4, and 20 × 0.7597 = 15.2.
    assert gains(result((1, 2)), [newcomer, veteran]) == (None, [(30, 10), (-15, 2)])
    assert gains(result((2, 1)), [newcomer, veteran]) == (None, [(-10, 2), (5, 10)])


def test_okey_counts_as_each_pairs_result_at_a_third_of_k():
    assert gains(result((1, 2, 3, 4))) == (None, [(20, 10), (7, 2), (-7, 2), (-20, 2)])
    assert gains(result((2, 1, 2, 2))) == (None, [(-7, 2), (20, 10), (-7, 2), (-7, 2)])


def test_a_drawn_hand_changes_no_rating():
    assert gains(result((1, 1, 1, 1)), [Standing(1800), *NEW]) == ("draw", [(0, 2)] * 4)


def test_a_player_whose_seat_a_bot_holds_ranks_last_and_earns_nothing():
    seats = (ResultSeat("a", True, absent=True), *(ResultSeat(each, True) for each in "bcd"))

    assert gains(result((1, 2, 3, 4), seats=seats)) == (None, [(-20, 0), (20, 10), (7, 2), (-7, 2)])
    assert gains(result((1, 2, 2, 2), seats=seats)) == (None, [(-20, 0), (7, 2), (7, 2), (7, 2)])


@pytest.mark.parametrize(
    ("ended", "why"),
    [
        (result(seats=(ResultSeat("a", True), ResultSeat("computer-1", computer=True))), "computer"),
        (result(seats=(ResultSeat("a", True), ResultSeat("b"))), "guest"),
        (result(friendly=True), "friendly"),
    ],
)
def test_these_tables_change_nothing(ended, why):
    assert gains(ended) == (why, [(0, 0), (0, 0)])


def test_an_aborted_table_has_no_shares():
    assert gains(result((), reason="no_show")) == ("unplayed", [])


def test_only_five_matches_a_day_among_the_same_players_count():
    assert gains(result(), earlier_today=4) == (None, [(20, 10), (-20, 2)])
    assert gains(result(), earlier_today=5) == ("daily_limit", [(0, 0), (0, 0)])


def test_an_early_resignation_moves_elo_and_earns_no_cekirdek():
    assert gains(result(reason="resigned", turns=5)) == ("early_resignation", [(20, 0), (-20, 0)])
    assert gains(result(reason="resigned", turns=6)) == (None, [(20, 10), (-20, 0)])


def test_when_a_bot_finishes_for_somebody_who_left_they_lose_and_the_others_draw():
    verdicts = [
        each.verdict for each in placings(Outcome("played", (1, 2, 2, 2)), [True, False, False, False])
    ]

    assert verdicts == ["lost", "drawn", "drawn", "drawn"]
