"""Modern tavla: the cube, Crawford, triple wins, and the clock of a turn that a double interrupts."""

import pytest
from hypothesis import given as for_all
from hypothesis import settings
from hypothesis import strategies as st
from msgspec.structs import replace

from kahvehane.table import decide
from kahvehane.table.draft import Draft
from kahvehane.table.events import TimeCharged
from kahvehane_tavla.rules import TAVLA, AnswerOffer, Play, ResignGame, ResignMatch
from kahvehane_tavla.rules.backgammon import (
    BACKGAMMON,
    Double,
    DropDouble,
    OfferMultiple,
    RollDice,
    TakeDouble,
)
from kahvehane_tavla.rules.backgammon.events import Doubled, RollChosen
from kahvehane_tavla.rules.events import Forfeited, GameBegan, GameWon, Rolled
from tests.support.offline_table import OfflineTable
from tests.support.positions import BLACK, WHITE, position
from tests.support.pure_table import PureTable, given, refused

SHUT_OUT = position("""
    point   6  5  4  3  2  1  19  bar
    white   2  2  2  2  2  2   .    .
    black   .  .  .  .  .  .  14    1
""")


def black_to_choose(then=(), **options):
    bench = PureTable(BACKGAMMON, rolls=[(3, 1), *then], **options).begin()
    bench.play("8/5 6/5")
    return bench


def act(bench, command):
    turn = bench.table.turn
    return bench.send(turn.seat, command(turn=turn.number))


def next_game(bench, white_starts=(3, 1)):
    bench.rolls.insert(0, white_starts)
    bench.wait(8)
    bench.play("8/5 6/5")


@pytest.mark.parametrize(("length", "seconds"), [(1, 120), (5, 120), (7, 180), (9, 240), (11, 300)])
@pytest.mark.parametrize("game", [TAVLA, BACKGAMMON])
def test_the_reserve_grows_by_half_a_minute_for_each_point_past_five(game, length, seconds):
    assert PureTable(game, length=length).table.setup.timing.reserve == 1000 * seconds


@pytest.mark.parametrize(("game", "length"), [(TAVLA, 2), (TAVLA, 13), (BACKGAMMON, 0), (BACKGAMMON, 26)])
def test_other_lengths_are_refused(game, length):
    with refused("bad_options"):
        PureTable(game, length=length)


def test_nobody_may_double_before_the_opening_play():
    bench = PureTable(BACKGAMMON).begin()

    assert bench.state.dice
    with refused("cannot_double"):
        act(bench, Double)


def test_no_roll_is_asked_for_until_the_cube_is_decided():
    bench = black_to_choose()
    turn = bench.table.turn.number

    def luck_after(seat, command):
        draft = Draft(BACKGAMMON, bench.table, bench.state, bench.now)
        draft.add(decide.decide(BACKGAMMON, bench.table, bench.state, seat, command))
        return draft.luck

    assert (bench.state.dice, bench.state.rolls) == (None, 1)
    assert luck_after(BLACK, RollDice(turn=turn)).label == "roll:1"
    assert luck_after(BLACK, Double(turn=turn)) is None
    act(bench, Double)
    assert luck_after(WHITE, TakeDouble(turn=turn + 1)).label == "roll:1"
    assert luck_after(WHITE, DropDouble(turn=turn + 1)) is None


def test_rolling_goes_on_with_the_same_turn_and_cannot_be_taken_back():
    bench = black_to_choose(then=[(6, 1)])
    turn = bench.table.turn
    with refused("too_early"):
        bench.play("13/7 8/7")

    assert act(bench, RollDice) == [RollChosen(BLACK), Rolled(1, BLACK, (6, 1))]

    assert bench.table.turn == turn
    with refused("stale"):
        act(bench, RollDice)
    with refused("cannot_double"):
        act(bench, Double)


def test_a_dropped_double_loses_the_cubes_present_value():
    bench = black_to_choose()

    assert Doubled(BLACK, 2) in act(bench, Double)
    assert GameWon(BLACK, 1, "dropped") in act(bench, DropDouble)


def test_whoever_takes_owns_the_cube_and_only_they_may_double_next():
    bench = black_to_choose(then=[(6, 1), (4, 2), (2, 1)], length=7)
    act(bench, Double)
    act(bench, TakeDouble)

    assert (bench.state.cube, bench.state.owner, bench.state.dice) == (2, WHITE, (6, 1))
    bench.play("13/7 8/7")
    assert bench.state.awaits_choice
    act(bench, RollDice)
    bench.play("8/4 6/4")
    assert (bench.state.mover, bench.state.dice) == (BLACK, (2, 1))


def test_a_player_whom_the_cube_would_already_give_the_match_is_rolled_for():
    assert black_to_choose(length=1).state.dice
    assert not black_to_choose(length=2).state.dice


def test_a_double_is_answered_only_by_the_opponent_and_before_anything_else():
    bench = black_to_choose()
    with refused("no_double"):
        act(bench, TakeDouble)
    act(bench, Double)

    with refused("not_your_turn"):
        bench.send(BLACK, TakeDouble(turn=bench.table.turn.number))
    for seat in (WHITE, BLACK):
        for command in (ResignGame(1), OfferMultiple(1, 1)):
            with refused("double_open"):
                bench.send(seat, command)
    for command in (RollDice, Double):
        with refused("double_open"):
            act(bench, command)
    assert Forfeited(WHITE, "resigned") in bench.send(WHITE, ResignMatch())


def test_only_the_game_after_a_player_first_needs_one_point_is_the_crawford_game():
    bench = black_to_choose(length=7)
    crawford = []
    for loser in (BLACK, BLACK, WHITE, WHITE):
        bench.send(loser, ResignGame(bench.table.round))
        next_game(bench)
        crawford.append((bench.state.score, bench.state.crawford, bench.state.awaits_choice))

    assert crawford == [
        ((3, 0), False, True),
        ((6, 0), True, False),
        ((6, 3), False, True),
        ((6, 6), False, False),
    ]


@pytest.mark.parametrize(
    ("black", "multiple", "how"),
    [
        ("14  .  .", 1, "single"),
        ("15  .  .", 2, "mars"),
        ("14  1  .", 3, "katmerli_mars"),
        ("14  .  1", 3, "katmerli_mars"),
    ],
)
def test_a_win_scores_the_cube_once_twice_or_three_times(black, multiple, how):
    sides = position(f"""
        point   1  19  6  bar
        white   1   .  .  .
        black   .  {black}
    """)
    bench = given(sides, (2, 1), game=BACKGAMMON, length=25)
    bench.state = replace(bench.state, cube=4, owner=BLACK)
    won = GameWon(WHITE, 4 * multiple, how)
    resigning = decide.decide(BACKGAMMON, bench.table, bench.state, BLACK, ResignGame(1))

    assert resigning == [replace(won, how="resigned")]
    assert won in bench.play("1/off:2")


def test_an_offer_is_of_a_lower_multiple_and_lapses_at_a_double():
    bench = black_to_choose(length=9)
    bench.send(WHITE, OfferMultiple(1, 1, multiple=1))
    act(bench, Double)
    with refused("stale"):
        bench.send(BLACK, AnswerOffer(1, 1, accept=True))
    act(bench, TakeDouble)

    bench.send(WHITE, OfferMultiple(1, 2, multiple=2))

    assert GameWon(BLACK, 4, "resigned") in bench.send(BLACK, AnswerOffer(1, 2, accept=True))


def test_an_offer_of_all_that_resigning_costs_is_refused():
    bench = given(SHUT_OUT, (2, 1), game=BACKGAMMON)
    bench.state = replace(bench.state, sides=(SHUT_OUT[0], (0,) * 5 + (15,) + (0,) * 19))

    with refused("offer_needless"):
        bench.send(BLACK, OfferMultiple(1, 1, multiple=2))


def test_the_doublers_clock_pauses_while_the_answer_is_timed_as_a_turn():
    bench = black_to_choose()
    bench.wait(40)
    act(bench, Double)
    assert (bench.table.turn.seat, bench.table.deadline) == (WHITE, (40 + 60 + 120) * 1000)
    bench.wait(70)

    assert TimeCharged(WHITE, 70_000, 110_000, 0) in act(bench, TakeDouble)

    assert bench.table.turn.seat == BLACK
    assert bench.table.deadline - bench.now.time == (20 + 120) * 1000


def test_a_turn_with_a_double_in_it_earns_one_increment():
    bench = black_to_choose(then=[(6, 1)], clock="3+2")
    bench.wait(10)
    act(bench, Double)
    act(bench, TakeDouble)
    bench.wait(5)

    bench.play("13/7 8/7")

    assert bench.table.seats[BLACK].reserve == (180 - 15 + 2) * 1000


def test_time_spent_before_a_dropped_double_is_not_carried_into_the_next_game():
    bench = black_to_choose(then=[(1, 3)])
    bench.wait(50)
    act(bench, Double)
    act(bench, DropDouble)

    assert GameBegan() in bench.wait(8)

    assert bench.table.deadline - bench.now.time == 180_000


@pytest.mark.parametrize(("commands", "late"), [([], BLACK), ([Double], WHITE)])
def test_running_out_of_time_over_the_cube_loses_the_match(commands, late):
    bench = black_to_choose()
    for command in commands:
        act(bench, command)

    assert Forfeited(late, "timeout") in bench.wait(180)


def test_a_chosen_roll_that_cannot_be_played_passes_by_itself_and_costs_no_time():
    bench = black_to_choose(then=[(6, 5)])
    bench.state = replace(bench.state, sides=SHUT_OUT)
    act(bench, RollDice)

    assert bench.table.turn.forced
    bench.wait(4)
    assert (bench.table.turn.seat, bench.table.seats[BLACK].reserve) == (WHITE, 120_000)
    with refused("stale"):
        bench.send(BLACK, Play((), turn=bench.table.turn.number - 1))


@settings(max_examples=15)
@for_all(st.integers(0, 10**6), st.integers(1, 9))
def test_every_match_ends_with_the_points_of_its_games(seed, length):
    played = OfflineTable(BACKGAMMON, seed, length=length).play()
    events = [each["event"] for commit in played.revealed().record()["commits"] for each in commit["events"]]
    wins = [event for event in events if event["type"] == "game_won"]

    scores = tuple(sum(win["points"] for win in wins if win["seat"] == seat) for seat in (0, 1))
    assert played.table.outcome.scores == scores
    assert min(scores) < length <= max(scores)
