"""A re-rolled opening, and the winner beginning the next game."""

import json

import pytest

from kahvehane_audit import verify
from kahvehane_tavla.bot.evaluator import engine
from kahvehane_tavla.bot.review_summary import review_of
from kahvehane_tavla.bot.review_turns import Turn, luck_of_rolls, review_turn, turns_of
from kahvehane_tavla.bot.stakes import STARTERS_EDGE, Stakes, match_chance
from kahvehane_tavla.formats.mat_reader import read_mat
from kahvehane_tavla.rules import TAVLA, Board, Match, ResignGame
from kahvehane_tavla.rules.backgammon import BACKGAMMON
from kahvehane_tavla.rules.board import START
from kahvehane_tavla.rules.events import OpeningRolled, Rolled
from tests.support import node
from tests.support.forgeries import KEYS
from tests.support.mat import exported, record_in
from tests.support.offline_table import OfflineTable
from tests.support.positions import BLACK, WHITE
from tests.support.pure_table import PureTable, refused

REROLL = {"opening": "reroll"}
WINNER = {"starter": "winner"}
each_house_rule = pytest.mark.parametrize("rules", [REROLL, WINNER, REROLL | WINNER], ids=str)

FAULTS = """async ([records, keys]) => {
    const { verify } = await import("./fairness/verify.js");
    await import("./tavla/verifier.js");
    return records.map((record) => verify(record, null, keys).fault?.kind ?? null);
}"""


def rolls_in(events):
    return [event for event in events if isinstance(event, OpeningRolled | Rolled)]


def turns_in(table):
    return list(turns_of(TAVLA.start(table.table.setup), record_in(table).events()))


def test_the_opening_rolls_winner_throws_afresh_and_may_begin_with_a_double():
    table = PureTable(rolls=[(4, 4), (2, 5), (6, 6)], **REROLL).begin()

    assert rolls_in(table.log) == [
        OpeningRolled(0, (4, 4)),
        OpeningRolled(1, (2, 5)),
        Rolled(2, BLACK, (6, 6)),
    ]
    assert (table.table.turn.seat, table.table.turns, table.state.dice) == (BLACK, 1, (6, 6))


def test_every_games_opening_is_thrown_afresh():
    table = PureTable(rolls=[(2, 1), (3, 1), (1, 6), (5, 5)], **REROLL).begin()
    table.send(BLACK, ResignGame(round=1))

    assert rolls_in(table.wait(8)) == [OpeningRolled(2, (1, 6)), Rolled(3, BLACK, (5, 5))]


@pytest.mark.parametrize("rules", [WINNER, REROLL | WINNER], ids=str)
def test_from_the_second_game_on_the_last_games_winner_throws_once_and_begins(rules):
    table = PureTable(length=7, **rules).begin()
    assert isinstance(rolls_in(table.log)[0], OpeningRolled)

    for game, winner in enumerate([BLACK, BLACK, WHITE], 1):
        table.send(1 - winner, ResignGame(round=game))
        table.rolls = [(3, 3)]
        number = table.state.rolls

        assert rolls_in(table.wait(8)) == [Rolled(number, winner, (3, 3))]
        assert table.table.turn.seat == winner


def test_the_usual_rules_are_not_written_in_a_tables_options():
    assert PureTable(opening="play", starter="roll").table.setup == PureTable().table.setup
    assert PureTable(**WINNER).table.setup.options == {"length": 5, "clock": "standard", "starter": "winner"}


@pytest.mark.parametrize("options", [{"opening": True}, {"starter": "loser"}, {"game": BACKGAMMON, **REROLL}])
def test_no_other_house_rule_opens_a_table(options):
    with refused("bad_options"):
        PureTable(**options)


@each_house_rule
def test_both_verifiers_hold_a_record_to_the_rules_that_it_names(rules):
    def record(played, named):
        made = OfflineTable(length=3, **played).play().revealed().record()
        for setup in (made["setup"], made["commits"][0]["events"][0]["event"]["setup"]):
            setup["options"] = {"length": 3, "clock": "standard", **named}
        return made

    records = [record(rules, rules), record(rules, {}), record({}, rules)]

    assert [bool(verify(json.dumps(each).encode()).fault) for each in records] == [False, True, True]
    assert node.evaluate(FAULTS, [records, KEYS]) == [None, "move", "move"]


@each_house_rule
def test_the_dice_statistics_count_every_roll(rules):
    table = OfflineTable(length=3, **rules).play().revealed()

    assert len(table.record()["fairness"]["rolls"]) == TAVLA.dice.count_in(table.state)


@each_house_rule
def test_a_match_that_begins_a_game_with_a_double_is_exported_and_read_back(rules):
    def first_turns(turns):
        return [(turn.seat, turn.dice, turn.opening) for turn in turns if turn.before.last is None]

    tables = (OfflineTable(seed=seed, length=5, **rules).play().revealed() for seed in range(20))
    table = next(each for each in tables if any(a == b for _, (a, b), _ in first_turns(turns_in(each))))

    match, faults = read_mat(exported(table))

    assert (faults, match.score) == ([], table.state.score)
    read = [turn for game in match.games for turn in turns_of(match.start_of(game), game.events)]
    assert first_turns(read) == first_turns(turns_in(table))


def test_a_fresh_first_throw_is_one_of_21_and_beginning_is_luck_only_if_the_dice_decided_it():
    def mean_luck(match):
        luck = luck_of_rolls(engine(), Turn(1, match, WHITE, (6, 6), ()))
        assert len(luck) == 21
        return sum(each * len(set(roll)) for roll, each in luck.items()) / 36

    assert mean_luck(Match(1, **REROLL)) == pytest.approx(STARTERS_EDGE, abs=0.005)
    assert mean_luck(Match(3, score=(1, 0), **WINNER)) == pytest.approx(0, abs=1e-9)


def test_the_computer_counts_beginning_the_next_game_as_part_of_a_win():
    usual = Stakes.in_match(Match(3, score=(1, 2)), WHITE)
    winner_begins = Stakes.in_match(Match(3, score=(1, 2), **WINNER), WHITE)

    assert winner_begins.win - usual.win == pytest.approx(STARTERS_EDGE)
    assert 0.5 - engine()(Board(START, START), 2).win == pytest.approx(STARTERS_EDGE, abs=0.002)
    assert match_chance(3, 2, STARTERS_EDGE) + match_chance(2, 3, -STARTERS_EDGE) == pytest.approx(1)


def test_a_review_puts_nothing_down_to_resignations_when_every_game_was_played_out():
    table = OfflineTable(length=3, **REROLL, **WINNER).play().revealed()
    turns = turns_in(table)
    firsts_and_lasts = [
        turn
        for turn, following in zip(turns, [*turns[1:], turns[0]], strict=True)
        if None in (turn.before.last, following.before.last)
    ]

    review = review_of(
        [review_turn(engine(), turn) for turn in firsts_and_lasts], table.table.outcome, 3, "winner"
    )

    assert review.shares.resignations == pytest.approx(0, abs=0.001)
    assert not any(turn.opening for turn in review.turns)
