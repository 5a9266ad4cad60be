"""Modern tavla on a real site."""

import asyncio

from kahvehane.client import Ready
from kahvehane_audit.records import verify
from kahvehane_tavla.formats.mat_reader import read_mat
from kahvehane_tavla.rules.backgammon import BACKGAMMON, Double, OfferMultiple, TakeDouble
from kahvehane_tavla.rules.board import START
from tests.support.people import rewards_of
from tests.support.planting import plant
from tests.support.playing import a_play, by_turn, match_between, play_turn
from tests.support.waiting import eventually


async def play_to_the_end(seat):
    while not seat.table.outcome:
        await seat.until(lambda: seat.table.outcome or is_resting(seat) or has_turn(seat))
        if is_resting(seat):
            await seat.send(Ready(seat.table.round))
        elif has_turn(seat):
            await seat.send(a_play(seat))
    await seat.until(lambda: seat.table.seed)


def is_resting(seat):
    return seat.table.phase == "resting" and seat.seat not in seat.table.ready


def has_turn(seat):
    return seat.table.turn and seat.table.turn.seat == seat.seat


async def test_a_match_is_rated_in_its_own_pool_and_its_record_and_file_hold(members):
    async with match_between(*members, BACKGAMMON, length=2) as seats:
        await play_turn(seats)
        doubler, taker = by_turn(seats)
        await doubler.send(Double(turn=doubler.table.turn.number))
        await taker.until(lambda: taker.game.awaits_answer)
        assert (taker.game.dice, taker.game.rolls) == (None, doubler.game.rolls)
        await taker.send(TakeDouble(turn=taker.table.turn.number))
        await asyncio.gather(*map(play_to_the_end, seats))
    table = seats[0].table

    await rewards_of(members[0], table.id)
    careers = (await members[0].request("GET", f"/api/players/{members[0].id}/profile"))["careers"]
    assert [each["game"] for each in careers if each["ratings"]] == ["backgammon"]
    assert verify(await members[0].record(table.id)).turns == table.turns
    assert read_mat(await members[0].mat(table.id)).match.score == table.outcome.scores


async def test_the_computer_answers_a_double_and_an_offer_and_a_hint_covers_the_cube(site, guest):
    player = await guest()
    table = await player.host("backgammon", {"length": 25}, against="hard")
    async with player.connect(table, BACKGAMMON) as seat:
        await seat.my_turn()
        await plant(site, table, 0, sides=(START, START), dice=None)
    async with player.connect(table, BACKGAMMON) as seat:
        hint = await player.hint(table)
        assert (hint.cube, hint.moves) == ("roll", ())

        await seat.send(Double(turn=seat.table.turn.number))
        await seat.until(lambda: seat.game.dice)
        assert (seat.game.cube, seat.game.owner) == (2, 1)

        await seat.send(OfferMultiple(1, 1, multiple=2))
        await seat.until(lambda: seat.game.won)
        assert seat.game.score == (0, 4)


async def test_by_correspondence_a_double_is_the_opponents_turn(players):
    async with match_between(*players, BACKGAMMON, clock="3d") as seats:
        await play_turn(seats)
        doubler, taker = by_turn(seats)
        await doubler.send(Double(turn=doubler.table.turn.number))

    assert doubler.table.turn.seat == taker.seat
    assert doubler.table.deadline - doubler.table.turn.began == 3 * 24 * 3600 * 1000

    async def awaits_the_taker():
        return [each.my_turn for each in (await players[taker.seat].my_tables()).tables] == [True]

    await eventually(awaits_the_taker)
