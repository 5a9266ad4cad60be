"""Hints, reviews and practice of okey and 101, through the API."""

import pytest

from kahvehane_okey.rules import OKEY
from kahvehane_okey.rules.tiles import okey_of
from kahvehane_okey.rules.yuzbir import YUZBIR
from tests.support.okey import seated
from tests.support.okey_reviews import reviewed_hand
from tests.support.pure_table import refused

each_game = pytest.mark.parametrize("game", [OKEY, YUZBIR], ids=lambda game: game.name)


@each_game
async def test_a_hint_is_about_the_own_rack_and_only_against_the_computer(guest, game):
    person, *others = [await guest() for _ in range(4)]
    async with person.connect(await person.host(game.name, against="easy"), game) as seat:
        await seat.my_turn()
        advice = await person.hint(seat.table.id)
        assert (advice.position.game, sorted(advice.position.rack)) == (game.name, sorted(seat.game.rack))
        assert advice.options[0].is_right

    table = await person.host(game.name)
    async with seated([person, *others], table, game) as seats:
        with refused("no_hints"):
            await [person, *others][seats[0].table.turn.seat].hint(table)
        with refused("not_ended"):
            await person.review(table)


@each_game
async def test_own_errors_of_a_review_are_practised_and_the_first_answer_counts(site, players, game):
    player, stranger = players
    review = await player.review(await reviewed_hand(site, player, game))
    own = [each.mistake for each in review.turns if each.seat == 0 and each.mistake]
    gave_okey = next(each for each in own if each.reason == "gave_okey")
    assert gave_okey.advice.options[gave_okey.played].tile == okey_of(gave_okey.advice.position.indicator)

    practice = await player.request("GET", "/api/okey/practice")
    assert practice["kept"] == len([each for each in own if each.size != "slip"])
    problem = practice["problems"][0]
    path = f"/api/okey/practice/{problem['id']}"
    with refused("not_found"):
        await stranger.request("POST", path, {"option": 0})
    with refused("not_found"):
        await player.request("POST", path, {"option": len(problem["mistake"]["advice"]["options"])})
    answers = [await player.request("POST", path, {"option": n}) for n in (0, problem["mistake"]["played"])]

    assert [each["is_right"] for each in answers] == [True, False]
    after = await player.request("GET", "/api/okey/practice")
    assert (after["done_today"], after["problems"]) == (1, practice["problems"][1:])
    async with site.schema("okey") as coach:
        gaps = await coach.column("SELECT gap FROM problems WHERE player = %s AND gap > 0", player.id)
    assert gaps == [3]
