import json

import pytest

from kahvehane_tavla.rules import TAVLA, OfferResignation, Play, ResignMatch, plays
from tests.support.planting import plant
from tests.support.playing import a_play, by_turn, play_out, play_turn
from tests.support.positions import position
from tests.support.pure_table import refused


async def test_a_match_against_the_computer_has_a_long_clock_and_a_review_that_is_kept(site, guest):
    person = await guest()
    table = await person.host("tavla", {"length": 1}, against="medium")
    async with person.connect(table, TAVLA) as seat:
        await play_out([seat])

    review = await person.review(table)

    assert (seat.table.setup.timing.turn, seat.table.setup.timing.reserve) == (600_000, 0)
    assert json.loads(await person.record(table))["fairness"]["contributions"][1] == ""
    assert [(turn.seat, list(map(list, turn.moves))) for turn in review.turns] == [
        (event["seat"], event["moves"]) for event in await site.events(table, "played")
    ]
    assert review.winner == seat.table.outcome.ranks.index(1)
    assert await (await guest()).review(table) == review


async def test_a_hint_is_a_legal_play_for_the_player_whose_turn_it_is(players):
    person, stranger = players
    table = await person.host("tavla", against="hard")
    async with person.connect(table, TAVLA) as seat:
        turn = await seat.my_turn()
        with refused("not_your_turn"):
            await stranger.hint(table)

        hint = await person.hint(table)

        assert hint.moves in plays(seat.game.board(0), seat.game.dice).values()
        await seat.send(Play(hint.moves, turn=hint.turn))
        assert hint.turn == turn.number


async def test_nothing_between_people_is_analysed_until_it_has_ended(players, seats):
    await play_turn(seats)
    mover = players[by_turn(seats)[0].seat]
    table = seats[0].table.id

    with refused("no_hints"):
        await mover.hint(table)
    with refused("not_ended"):
        await mover.review(table)
    await seats[0].send(ResignMatch())
    assert len((await mover.review(table)).turns) == 1


@pytest.mark.parametrize(("white_at", "accepted"), [(6, True), (18, False)])
async def test_the_computer_takes_one_point_only_when_it_sees_no_mars(site, guest, white_at, accepted):
    race = position(f"""
        point  {white_at}  19  20
        white          15   .   .
        black           .   5   5
    """)
    person = await guest()
    table = await person.host("tavla", against="hard")
    async with person.connect(table, TAVLA) as seat:
        await seat.my_turn()
    await plant(site, table, 0, sides=race, dice=(2, 1))
    async with person.connect(table, TAVLA) as seat:
        turn = seat.table.turn.number
        await seat.send(OfferResignation(round=1, number=1))
        await seat.send(a_play(seat))
        await seat.until(lambda: seat.game.won or seat.table.turns > turn + 1)

    assert seat.game.score == (0, int(accepted))
