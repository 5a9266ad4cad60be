import pytest

from kahvehane.table.commands import Ready
from kahvehane.table.events import Ended, Outcome
from kahvehane_tavla.rules import AnswerOffer, OfferResignation, ResignGame, ResignMatch
from kahvehane_tavla.rules.board import START
from kahvehane_tavla.rules.events import GameWon, OpeningRolled
from tests.support.positions import BLACK, WHITE, position
from tests.support.pure_table import PureTable, given, refused

ONE_OFF = position("""
    point   6  19
    white  14   .
    black   .  15
""")


def test_a_tied_opening_is_thrown_again_and_the_higher_die_plays_both():
    table = PureTable(rolls=[(4, 4), (2, 5)]).begin()

    assert [e for e in table.log if isinstance(e, OpeningRolled)] == [
        OpeningRolled(0, (4, 4)),
        OpeningRolled(1, (2, 5)),
    ]
    assert (table.table.turn.seat, table.state.dice) == (BLACK, (2, 5))


def test_every_game_has_its_opening_roll_and_rolls_count_on():
    table = PureTable(rolls=[(2, 1), (1, 6)]).begin()
    table.send(BLACK, ResignGame(round=1))

    assert OpeningRolled(1, (1, 6)) in table.wait(8)
    assert (table.table.turn.seat, table.state.sides, table.state.score) == (BLACK, (START, START), (2, 0))


@pytest.mark.parametrize(
    ("black", "points", "how"),
    [
        (".  .  14  .", 1, "single"),
        (".  1  14  .", 2, "mars"),
        ("1  .  14  .", 2, "katmerli_mars"),
        (".  .  14  1", 2, "katmerli_mars"),
    ],
)
def test_a_win_is_worth_two_if_the_loser_has_borne_off_nothing(black, points, how):
    last_two = position(f"""
        point   2  6  7  19  bar
        white   2  .  .   .    .
        black   .  {black}
    """)

    assert GameWon(WHITE, points, how) in given(last_two, (5, 2)).play("2/off:5 2/off")


@pytest.mark.parametrize(("length", "games"), [(1, 1), (3, 2), (5, 3)])
def test_a_match_ends_when_its_length_is_reached(length, games):
    table = PureTable(length=length).begin()
    for game in range(1, games + 1):
        assert not table.table.outcome
        table.send(WHITE, ResignGame(round=game))
        table.wait(8)

    assert table.table.outcome == Outcome("resigned", ranks=(2, 1), scores=(0, 2 * games), feats=(0, 0))


@pytest.mark.parametrize("options", [{"length": 2}, {"length": True}, {"clock": "1+0"}, {"cube": 1}])
def test_only_the_listed_options_open_a_table(options):
    with refused("bad_options"):
        PureTable(**options)


def test_resigning_costs_one_only_after_bearing_off():
    assert GameWon(BLACK, 1, "resigned") in given(ONE_OFF, (2, 1)).send(WHITE, ResignGame(round=1))
    assert GameWon(WHITE, 2, "resigned") in given(ONE_OFF, (2, 1)).send(BLACK, ResignGame(round=1))


def test_a_resignation_names_its_game_and_cannot_reach_the_next():
    table = PureTable().begin()
    table.send(WHITE, ResignGame(round=1))
    with refused("stale"):
        table.send(WHITE, ResignGame(round=1))
    for seat in (WHITE, BLACK):
        table.send(seat, Ready(round=1))

    with refused("stale"):
        table.send(WHITE, ResignGame(round=1))
    assert (table.table.round, table.state.score) == (2, (0, 2))


def test_the_match_can_be_resigned_between_games():
    table = PureTable().begin()
    table.send(WHITE, ResignGame(round=1))

    assert Ended(Outcome("resigned", (1, 2), (0, 2), feats=(0, 0))) in table.send(BLACK, ResignMatch())


def test_an_accepted_offer_costs_one_point():
    table = PureTable().begin()
    table.send(BLACK, OfferResignation(round=1, number=1))

    with refused("stale"):
        table.send(BLACK, AnswerOffer(round=1, number=1, accept=True))
    assert GameWon(WHITE, 1, "resigned") in table.send(WHITE, AnswerOffer(round=1, number=1, accept=True))


def test_an_offer_does_not_void_the_move_that_declines_it():
    table = given((START, START), (3, 1))
    table.send(BLACK, OfferResignation(round=1, number=1))

    table.play("8/5 6/5")

    with refused("stale"):
        table.send(WHITE, AnswerOffer(round=1, number=1, accept=True))


def test_a_player_may_offer_three_times_in_a_game():
    table = PureTable().begin()
    for number in (1, 2, 3):
        table.send(BLACK, OfferResignation(round=1, number=number))
        with refused("offer_open"):
            table.send(WHITE, OfferResignation(round=1, number=1))
        table.send(WHITE, AnswerOffer(round=1, number=number, accept=False))

    with refused("stale"):
        table.send(BLACK, OfferResignation(round=1, number=3))
    with refused("too_many_offers"):
        table.send(BLACK, OfferResignation(round=1, number=4))


def test_there_is_nothing_to_offer_when_resigning_costs_one_anyway():
    with refused("offer_needless"):
        given(ONE_OFF, (2, 1)).send(WHITE, OfferResignation(round=1, number=1))
