import pytest
from msgspec.structs import astuple

from kahvehane.table.events import Outcome
from kahvehane_tavla.bot.evaluator import Chances, engine
from kahvehane_tavla.bot.levels import LEVEL_SETTINGS, choose
from kahvehane_tavla.bot.review_summary import review_of
from kahvehane_tavla.bot.review_turns import Turn, luck_of_rolls, review_turn, turns_of
from kahvehane_tavla.bot.search import PlayRanker
from kahvehane_tavla.bot.stakes import NO_MATCH, Stakes, match_chance
from kahvehane_tavla.bot.strategy import depth_after
from kahvehane_tavla.rules import Board, Match, Play, plays
from kahvehane_tavla.rules.board import START
from kahvehane_tavla.rules.events import Played
from tests.support.positions import moves, position
from tests.support.pure_table import PureTable
from tests.support.vectors import vectors

LEVELS = ["easy", "medium", "hard"]


def after(board, text):
    return board.after(*moves(text))


def game_between(levels, seed):
    bench = PureTable(seed=seed, length=1).begin()
    while turn := bench.table.turn:
        match = bench.state
        ranker = PlayRanker(engine(), Stakes.in_match(match, turn.seat))
        play = choose(levels[turn.seat], ranker, match.board(turn.seat), match.dice, depth=1)
        bench.send(turn.seat, Play(play.moves, turn=turn.number))
    return bench


def reviewed(bench):
    return review_of(
        [review_turn(engine(), turn) for turn in turns_of(Match(1), bench.log)], bench.table.outcome, 1
    )


@pytest.mark.parametrize("level", LEVELS)
def test_every_choice_is_one_that_our_rules_list_and_the_weaker_levels_are_never_absurd(level):
    ranker = PlayRanker(engine(), NO_MATCH)
    for case in vectors("tavla-plays")[::7]:
        board, dice = Board(tuple(case["mover"]), tuple(case["opponent"])), tuple(case["dice"])
        if all(map(any, board)):
            chosen = choose(level, ranker, board, dice, depth=1)

            assert chosen.board in (plays(board, dice) or [board])
            limit = LEVEL_SETTINGS[level].worst if level in LEVEL_SETTINGS else 0.001
            assert ranker.candidates(board, dice)[0].equity - chosen.equity <= limit


@pytest.mark.parametrize("level", LEVELS)
def test_a_last_checker_plays_both_dice_and_hits_where_the_rules_say_so(level):
    board = Board(
        *position("""
            point   6  5  1  24
            white   1  .  .   .
            black   .  2  1  12
        """)
    )

    assert choose(level, PlayRanker(engine(), NO_MATCH), board, (5, 1)).board == after(board, "6/1 1/off")


def test_the_choice_depends_on_the_match_score():
    board = Board(
        *position("""
            point   1  2  3  4  5  6  17  18  19  20  21  22  23  bar
            white   2  4  3  .  3  3   .   .   .   .   .   .   .    .
            black   .  .  .  1  .  .   1   2   3   2   1   2   2    1
        """)
    )

    def choice(mine, theirs):
        return choose("hard", PlayRanker(engine(), Stakes.needing(mine, theirs)), board, (5, 5)).board

    assert choice(mine=1, theirs=1) == after(board, "6/1 6/1 6/1 5/off")
    assert choice(mine=2, theirs=1) == after(board, "6/1 5/off 5/off 5/off")  # a risk, for a mars


def test_a_mars_is_worth_nothing_to_a_player_who_needs_one_point_and_never_more_than_two():
    plain, mars = Chances(1, 0, 0), Chances(1, 1, 0)
    katmerli = Board((0,) * 25, (14, *[0] * 23, 1))

    assert Stakes.needing(1, 3).equity(mars) == Stakes.needing(1, 3).equity(plain) == 1
    assert Stakes.needing(2, 3).equity(mars) > 1
    assert NO_MATCH.equity(engine()(katmerli, 1)) == 2
    assert match_chance(3, 3) == pytest.approx(0.5)
    assert match_chance(1, 2) == pytest.approx(0.5 + 0.25 * 0.73)


def test_the_search_grows_shallower_the_longer_a_question_has_waited():
    assert [depth_after(seconds) for seconds in (0, 0.8, 2)] == [3, 2, 1]


def test_the_luck_of_a_turns_21_rolls_averages_to_zero():
    for turn in list(turns_of(Match(1), game_between(["hard", "easy"], seed=3).log))[1::9]:
        luck = luck_of_rolls(engine(), turn)

        assert len(luck) == 21
        assert sum(each * len(set(roll)) for roll, each in luck.items()) == pytest.approx(0, abs=1e-9)


def test_the_review_marks_a_planted_blunder_and_draws_the_better_play():
    match = Match(5, last=Played(1, ()))

    blunder = review_turn(engine(), Turn(1, match, 0, (3, 1), moves("8/5 8/7")))
    best = review_turn(engine(), Turn(1, match, 0, (3, 1), moves("8/5 6/5")))

    assert blunder.size == "blunder"
    assert sorted(blunder.best) == sorted(moves("8/5 6/5"))
    assert (best.size, best.loss, best.luck) == (None, 0, blunder.luck)
    assert best.chances - blunder.chances == pytest.approx(blunder.cost, abs=1e-3)


def test_winning_the_opening_roll_is_luck_too():
    luck = luck_of_rolls(engine(), Turn(1, Match(1, sides=(START, START)), 0, (3, 1), ()))

    assert len(luck) == 15
    assert sum(luck.values()) > 0


def test_luck_and_mistakes_add_up_to_the_result_and_give_the_verdict():
    reviews = [reviewed(game_between(["hard", "easy"], seed)) for seed in (0, 1, 20)]

    for review in reviews:
        won, lost = review.seats[review.winner], review.seats[1 - review.winner]
        assert review.shares.luck + (lost.cost - won.cost) == pytest.approx(0.5, abs=0.001)
        for seat, summed in enumerate(review.seats):
            rolls = [turn.luck for turn in review.turns if turn.seat == seat]
            assert summed.luck == pytest.approx(sum(rolls), abs=0.0001)
        assert (review.shares.resignations, review.shares.timeout) == (0, 0)
        assert sum(astuple(review.shares)) == pytest.approx(0.5)
        by_turn = sum(turn.luck if turn.seat == review.winner else -turn.luck for turn in review.turns)
        assert by_turn == pytest.approx(review.shares.luck, abs=0.2)
        assert review.turns[-1].chances == 1 - review.winner
        assert review.seats[0].mean_loss < review.seats[1].mean_loss
        assert (review.decided_by == "luck") == (review.winner == 1)
    assert {review.winner for review in reviews} == {0, 1}


def test_a_match_given_up_while_it_was_open_is_put_down_to_neither():
    turn = review_turn(engine(), Turn(1, Match(5), 0, (3, 1), moves("8/5 6/5")))

    review = review_of([turn], Outcome("timeout", (2, 1), (0, 0)), 5)

    assert (review.decided_by, review.shares.resignations) == ("forfeit", 0)
    assert review.shares.timeout == pytest.approx(turn.chances)


def test_games_that_were_resigned_early_are_not_put_down_to_the_dice():
    turns = [
        review_turn(engine(), Turn(game, Match(5, score=(0, points)), 0, (3, 1), moves("8/5 6/5")))
        for game, points in [(1, 0), (2, 2), (3, 4)]
    ]

    review = review_of(turns, Outcome("resigned", (2, 1), (0, 6)), 5)

    assert (review.decided_by, review.shares.timeout) == ("forfeit", 0)
    assert review.shares.resignations > 0.5 > 5 * abs(review.shares.luck)
