"""The computer's cube, the analysis of a position, and what a review gives to practise."""

import pytest
from msgspec.structs import replace

from kahvehane.plugins.practice import next_gap
from kahvehane.table.events import Outcome
from kahvehane_tavla.api.analysis import Attempt, Position
from kahvehane_tavla.api.practice import PhaseErrors, performance_rating
from kahvehane_tavla.bot.analysis import analyse, require_fitting
from kahvehane_tavla.bot.cube import choose_action, weigh
from kahvehane_tavla.bot.cube_stakes import CubeStakes, cube_match_chance
from kahvehane_tavla.bot.review_summary import review_of, review_of_import
from kahvehane_tavla.bot.review_turns import Turn, review_turns, turns_of
from kahvehane_tavla.coach.mistakes import errors_by_phase, problems_of
from kahvehane_tavla.formats.mat_reader import read_mat
from kahvehane_tavla.rules import TAVLA, Board, Match, ResignMatch
from kahvehane_tavla.rules.backgammon import BACKGAMMON, CubeMatch
from kahvehane_tavla.rules.board import START
from tests.support.mat import TWO_GAMES, exported, record_in
from tests.support.offline_table import OfflineTable
from tests.support.positions import moves, position
from tests.support.pure_table import refused

OPENING = Board(START, START)


def last_roll(first, second):
    """White has two checkers on these points, and black is sure to finish in one roll."""
    white = [0] * 25
    for point in (first, second):
        white[point - 1] += 1
    return Board(tuple(white), (1,) + (0,) * 24)


def decision(board, stakes, level="hard"):
    return tuple(choose_action(level, board, stakes, answering) for answering in (False, True))


@pytest.mark.parametrize(
    ("points", "ways", "right"),
    [((6, 1), 15, ("roll", "take")), ((5, 2), 19, ("double", "take")), ((4, 1), 29, ("double", "drop"))],
)
def test_on_the_last_roll_a_favourite_doubles_and_a_quarter_is_enough_to_take(points, ways, right):
    equities = weigh(last_roll(*points), CubeStakes(), answering=False, depth=2)

    assert equities.chances.win == pytest.approx(ways / 36, abs=0.002)
    assert decision(last_roll(*points), CubeStakes()) == right


def test_the_score_changes_the_decision():
    assert decision(OPENING, CubeStakes(away=(7, 7)))[0] == "roll"
    assert decision(OPENING, CubeStakes(away=(3, 1))) == ("double", "take")  # after the Crawford game
    assert decision(last_roll(3, 2), CubeStakes(away=(15, 15)))[1] == "take"
    assert decision(last_roll(4, 2), CubeStakes(away=(2, 2)))[1] == "take"
    assert decision(last_roll(3, 2), CubeStakes(away=(2, 2)))[1] == "drop"


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_every_level_takes_as_the_favourite_and_never_doubles_a_lost_game(level):
    assert decision(last_roll(6, 6), CubeStakes(away=(5, 5)), level) == ("roll", "take")


def test_a_near_certain_mars_is_too_good_to_double():
    closed_out = position("""
        point   8  6  5  4  3  2  1  19  12  bar
        white   3  2  2  2  2  2  2   .   .    .
        black   .  .  .  .  .  .  .   6   5    4
    """)

    assert decision(Board(*closed_out), CubeStakes(away=(7, 7))) == ("roll", "drop")


def test_the_crawford_game_favours_the_leader():
    assert cube_match_chance(1, 2, is_crawford=True) == pytest.approx(0.68, abs=0.01)
    assert cube_match_chance(1, 2, is_crawford=False) == pytest.approx(0.51, abs=0.01)


def test_an_analysis_ranks_the_plays_and_prices_an_attempt():
    analysis = analyse(Position(START, START, (3, 1)), Attempt(moves("6/3 3/2")))

    assert OPENING.after(*analysis.plays[0].moves) == OPENING.after(*moves("8/5 6/5"))
    assert [play.loss for play in analysis.plays] == sorted(play.loss for play in analysis.plays)
    assert (analysis.attempt.size, analysis.attempt.right) == ("blunder", False)
    assert analysis.attempt.loss == analysis.plays[-1].loss


@pytest.mark.parametrize(
    ("asked", "attempt", "code"),
    [
        ({"dice": (3, 1)}, Attempt(moves("8/5")), "die_wasted"),
        ({"dice": (3, 1), "cube": 1}, Attempt(cube="double"), "cannot_double"),
        ({"cube": 2, "owner": "opponent"}, Attempt(cube="double"), "cannot_double"),
        ({}, Attempt(cube="take"), "cannot_double"),
        ({"cube": 1}, Attempt(moves("8/5 6/5")), "too_early"),
    ],
)
def test_an_attempt_must_fit_its_position(asked, attempt, code):
    with refused(code):
        require_fitting(Position(START, START, **asked), attempt)


def test_a_review_judges_the_cube_and_each_error_can_be_practised_as_it_was():
    match = read_mat(TWO_GAMES).match
    turns = review_turns(
        [turn for game in match.games for turn in turns_of(match.start_of(game), game.events, game.number)]
    )

    drop = next(turn for turn in turns if turn.cube_decision and turn.cube_decision.chosen == "drop")
    assert (drop.seat, drop.cube_decision.best, drop.size) == (0, "take", "blunder")
    assert drop.chances == pytest.approx(cube_match_chance(3, 2, is_crawford=False), abs=0.001)
    problems = problems_of(turns, 0, match.length)
    assert {problem.played.cube for problem in problems} >= {None, "drop"}
    for problem in problems:
        assert analyse(problem.position, problem.played).attempt.loss == pytest.approx(problem.loss, abs=0.06)
    assert set(errors_by_phase(turns, 0)) == {"opening", "cube"}


def test_the_shares_of_a_cube_match_that_is_played_out_are_luck_and_play_alone():
    played = OfflineTable(BACKGAMMON, seed=1, length=3).play().revealed()
    turns = review_turns(list(turns_of(CubeMatch(3), record_in(played).events())))

    review = review_of(turns, played.table.outcome, 3)

    assert len({turn.game for turn in turns}) > 1
    assert review.shares.resignations == pytest.approx(0, abs=0.005)
    assert review.shares.luck + review.shares.play == pytest.approx(0.5, abs=0.005)


def test_a_position_comes_back_less_often_each_time_it_is_right_and_tomorrow_if_it_is_wrong():
    gaps = [0]
    for right in (True, True, False, True, True, True, True, True, True):
        gaps.append(next_gap(gaps[-1], right))

    assert gaps[1:] == [3, 7, 1, 3, 7, 21, 60, 180, 180]


def test_pr_is_five_hundred_times_the_mean_loss():
    assert performance_rating([PhaseErrors(30, 0.1), PhaseErrors(20, 0.4)]) == pytest.approx(5)
    assert performance_rating([]) is None


def test_pr_leaves_out_a_play_whose_choices_are_all_alike():
    lost_race = position("""
        point   6  5  4  24
        white   4  4  4   .
        black   .  .  .   1
    """)
    turns = review_turns(
        [
            Turn(1, Match(1), 0, (3, 1), moves("8/5 8/7")),
            Turn(1, Match(1, sides=lost_race), 0, (2, 1), moves("6/4 6/5")),
        ]
    )

    seat = review_of(turns, Outcome("played", (2, 1), (0, 1)), 1).seats[0]

    assert [(turn.choices > 1, turn.trivial) for turn in turns] == [(True, False), (True, True)]
    assert (seat.decisions, seat.mean_loss) == (1, turns[0].loss)
    assert errors_by_phase(turns, 0) == {"opening": PhaseErrors(1, turns[0].loss)}


def test_a_slip_is_practised_only_on_request_and_a_problem_keeps_the_id_that_it_was_stored_under():
    [blunder] = review_turns([Turn(1, Match(1), 0, (3, 1), moves("8/5 8/7"))])
    slip = replace(blunder, size="slip")

    assert problems_of([slip], 0, 1) == []
    assert [each.id for each in problems_of([slip], 0, 1, with_slips=True)] == ["d65f06bda257fdd0"]


def test_under_the_jacoby_rule_no_position_is_too_good_to_double():
    board = Board(
        *position("""
        point   7  6  5  4  3  2  1  bar  16  19  20  21  22  23
        white   1  2  2  2  2  2  2    .   2   .   .   .   .   .
        black   .  .  .  .  .  .  .    2   .   3   4   2   2   2
    """)
    )

    plain, jacoby = (analyse(Position(*board, cube=1, jacoby=rule), None).cube for rule in (False, True))

    assert (plain.double, plain.no_double > 1.2) == (False, True)
    assert (jacoby.double, jacoby.take) == (True, False)


def test_a_beaver_doubles_the_cost_of_doubling_as_the_underdog():
    plain, beavers = (
        analyse(Position(*last_roll(6, 1), cube=1, beavers=rule), None).cube for rule in (False, True)
    )

    assert (plain.beaver, beavers.beaver) == (False, True)
    assert (plain.double_taken, beavers.double_taken) == pytest.approx((-1 / 3, -2 / 3), abs=0.01)


@pytest.mark.parametrize("resigner", [0, 1])
def test_our_export_of_a_resigned_match_gets_the_verdict_of_its_table(resigner):
    played = OfflineTable(TAVLA, length=5).play(turns=4)
    played.send(resigner, ResignMatch())
    match = read_mat(exported(played.revealed())).match
    [game] = match.games
    turns = review_turns(list(turns_of(match.start_of(game), game.events, game.number)))

    review = review_of_import(match, turns)

    assert (review.winner, review.decided_by) == (1 - resigner, "forfeit")
    assert review == review_of(turns, played.table.outcome, 5)
