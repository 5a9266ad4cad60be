from kahvehane.table.commands import Cancel, Contribute, Ready
from kahvehane.table.decide import computer_to_act
from kahvehane.table.events import Ended, Outcome, RoundBegan
from kahvehane_tavla.rules import Play, ResignGame, ResignMatch
from tests.support.offline_table import OfflineTable
from tests.support.positions import BLACK, WHITE, moves
from tests.support.pure_table import PureTable, refused

ONE, ANOTHER = Contribute("a" * 64), Contribute("b" * 64)


def full_table():
    table = PureTable()
    table.sit("Ayşe")
    table.sit("Mehmet")
    return table


def test_sitting_twice_is_sitting_once_and_a_full_table_takes_nobody():
    table = full_table()

    assert table.sit("Mehmet") == []
    with refused("table_full"):
        table.sit("Zeynep")


def test_a_kept_seat_is_only_for_the_invited():
    with refused("not_invited"):
        PureTable(invited=("Ayşe", "Mehmet")).sit("Zeynep")


def test_nothing_is_rolled_until_every_person_has_contributed():
    table = full_table()
    table.send(WHITE, ONE)

    assert table.state.rolls == 0
    with refused("not_begun"):
        table.send(WHITE, ResignMatch())
    assert RoundBegan(1) in table.send(BLACK, ANOTHER)


def test_a_seats_first_contribution_is_final():
    table = full_table()
    table.send(WHITE, ONE)

    assert table.send(WHITE, ONE) == []
    with refused("already_contributed"):
        table.send(WHITE, ANOTHER)


def test_a_computer_contributes_the_empty_string_and_cannot_change_it():
    table = PureTable(invited=("Ayşe",))
    table.sit("Ayşe")

    with refused("already_contributed"):
        table.send(BLACK, ANOTHER)
    table.send(WHITE, ONE)
    assert [seat.contribution for seat in table.table.seats] == [ONE.contribution, ""]
    assert table.table.phase == "playing"


def test_a_no_show_aborts_the_table_with_no_winner():
    table = full_table()
    table.send(WHITE, ONE)

    assert table.wait(59.9) == []
    assert table.wait(0.1) == [Ended(Outcome("no_show"))]


def test_a_table_that_nobody_joins_expires():
    table = PureTable()
    table.sit("Ayşe")

    assert table.wait(15 * 60) == [Ended(Outcome("expired"))]
    with refused("table_ended"):
        table.sit("Mehmet")


def test_only_the_host_cancels_and_only_before_the_first_roll():
    with refused("not_host"):
        full_table().send(BLACK, Cancel())
    with refused("already_begun"):
        PureTable().begin().send(WHITE, Cancel())
    assert full_table().send(WHITE, Cancel()) == [Ended(Outcome("cancelled"))]


def test_a_rest_ends_early_only_when_everyone_is_ready():
    table = PureTable().begin()
    table.send(WHITE, ResignGame(round=1))
    table.send(WHITE, Ready(round=1))

    assert table.table.phase == "resting"
    assert RoundBegan(2) in table.send(BLACK, Ready(round=1))


def test_a_play_must_name_the_turn_and_step_and_come_from_its_seat():
    table, play = PureTable(rolls=[(3, 1)]).begin(), moves("8/5 6/5")

    with refused("not_your_turn"):
        table.send(BLACK, Play(play, turn=1))
    with refused("stale"):
        table.send(WHITE, Play(play, turn=2))
    with refused("too_early"):
        table.send(WHITE, Play(play, turn=1, step=1))


def test_a_table_that_is_called_off_in_mid_turn_waits_for_nobody():
    table = OfflineTable(length=1)
    assert table.table.turn

    table.commit([Ended(Outcome("cancelled"))])
    table.revealed()

    assert (computer_to_act(table.game, table.table, table.state), table.commits[-1].wake) == (None, None)
