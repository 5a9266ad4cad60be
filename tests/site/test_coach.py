"""Imported matches, the analysis board, the practice and the error rate, through the API."""

from base64 import b64encode

import pytest

from kahvehane.client import Client, Refused
from kahvehane_tavla.api.imports import MAX_FILE_BYTES, MAX_IMPORTS
from kahvehane_tavla.rules import TAVLA, ResignMatch
from kahvehane_tavla.rules.backgammon import BACKGAMMON
from kahvehane_tavla.rules.board import START
from tests.support.mat import TWO_GAMES, imported, reviewed_import
from tests.support.offline_table import FAR_AHEAD, OfflineTable
from tests.support.people import PASSWORD
from tests.support.planting import store
from tests.support.playing import match_between
from tests.support.pure_table import refused
from tests.support.waiting import eventually

OPENING = {"position": {"mover": START, "opponent": START, "dice": [3, 1]}}


async def analyse(client, question=OPENING):
    return await client.request("POST", "/api/tavla/analysis", question)


async def reviewed_match(site, players, seed):
    """A few turns of random play, which are mostly errors."""
    played = OfflineTable(BACKGAMMON, seed, [each.id for each in players], FAR_AHEAD, length=25).play(
        turns=30
    )
    played.send(0, ResignMatch())
    return await players[0].review(await store(site, played.revealed()))


async def test_an_import_is_private_until_it_is_shared_and_only_its_owner_changes_it(players):
    owner, other = players
    path = f"/api/tavla/imports/{await imported(owner)}"
    for method, suffix, body in [("GET", "", None), ("POST", "/review", None), ("GET", "/review", None)]:
        with refused("no_such_match"):
            await other.request(method, path + suffix, body)

    await owner.request("PUT", path, {"shared": True})

    assert (await other.request("GET", path))["names"] == ["Ayşe Hanım", "Mehmet"]
    review = await reviewed_import(other, path.rpartition("/")[2])
    assert (review["winner"], sum(review["shares"].values())) == (1, pytest.approx(0.5, abs=0.001))
    with refused("no_such_match"):
        await other.request("PUT", path, {"shared": False})
    await other.request("DELETE", path)
    assert await owner.request("GET", path)


async def test_the_same_match_is_one_import_however_it_was_saved(players):
    assert await imported(players[0]) == await imported(players[0], TWO_GAMES.replace("\n", "\r\n"))
    assert await imported(players[0]) != await imported(players[1])
    for encoding in ("cp1254", "utf-16"):
        file = b64encode(TWO_GAMES.encode(encoding)).decode()
        assert await imported(players[0], text=None, file=file) == await imported(players[0])
    with refused("malformed"):
        await imported(players[0], file=file)


async def test_a_faulty_file_is_refused_with_its_line_and_its_sound_games_can_be_reviewed(guest):
    player, faulty = await guest(), TWO_GAMES.replace("8/5 8/7", "8/5 8/6")
    with pytest.raises(Refused) as caught:
        await imported(player, faulty)

    assert caught.value.code == "bad_match_file"
    assert caught.value.facts == {"why": "illegal_play", "game": 1, "line": 7, "sound_games": 1}
    review = await reviewed_import(player, await imported(player, faulty, sound_games_only=True))
    assert ({turn["game"] for turn in review["turns"]}, review["shares"]) == ({2}, None)


async def test_a_money_session_is_reviewed_in_points(guest):
    player = await guest()

    review = await reviewed_import(
        player, await imported(player, TWO_GAMES.replace("3 point m", "0 point m"))
    )

    assert all(
        turn["cost"] == pytest.approx(turn["loss"] * turn["cube"]["value"], abs=0.001)
        for turn in review["turns"]
    )
    assert all(0 < turn["chances"] < 1 for turn in review["turns"])


async def test_imports_have_limits(site, guest):
    player = await guest()
    await imported(player, TWO_GAMES + "\r\n" * 100_000)
    with refused("bad_match_file"):
        await imported(player, TWO_GAMES + " " * MAX_FILE_BYTES)
    with refused("too_large"):
        await imported(player, " " * 2 * MAX_FILE_BYTES)
    waiting = await imported(player, TWO_GAMES.replace("Mehmet", "Can"))
    async with site.schema("tavla") as coach, site.schema("bots") as bots:
        copies = "INSERT INTO imports SELECT id || n, player, imported_at, shared, heading, body"
        await coach.rows(
            f"{copies} FROM imports, generate_series(3, %s) AS n WHERE id = %s", MAX_IMPORTS, waiting
        )
        claimed = "INSERT INTO reviews (table_id, turns, touched_at) VALUES (%s, 1, now() + interval '1 day')"
        await bots.write((claimed, [(f"tavla:{waiting}{n}",) for n in (3, 4, 5)]))

    with refused("too_many_imports"):
        await imported(player, TWO_GAMES.replace("Mehmet", "Elif"))
    with refused("too_many_reviews"):
        await player.request("POST", f"/api/tavla/imports/{waiting}/review")
    await player.request("DELETE", f"/api/tavla/imports/{waiting}3")
    await imported(player, TWO_GAMES.replace("Mehmet", "Elif"))
    assert await reviewed_import(player, waiting)


async def test_a_stranger_may_analyse_and_an_impossible_position_is_refused_with_its_cause(site):
    async with Client(site.url) as stranger:
        assert sorted((await analyse(stranger))["plays"][0]["moves"]) == [[6, 1], [8, 3]]
        with pytest.raises(Refused, match="malformed: the mover has 25 checkers"):
            await analyse(stranger, {"position": {"mover": [1] * 25, "opponent": START}})
        with refused("die_wasted"):
            await analyse(stranger, OPENING | {"attempt": {"moves": [[8, 3]]}})


@pytest.mark.parametrize("game", [TAVLA, BACKGAMMON], ids=lambda game: game.name)
async def test_the_engine_is_closed_to_both_players_of_a_rated_live_match(members, game):
    which = await imported(members[0])
    async with match_between(*members, game) as seats:

        async def is_listed():
            return all([(await each.my_tables()).tables[0].begun for each in members])

        await eventually(lambda: has_tables(members))
        await eventually(is_listed)
        for member in members:
            with refused("analysis_closed"):
                await analyse(member)
        for method, path in [("POST", f"imports/{which}/review"), ("GET", f"imports/{which}/review")]:
            with refused("analysis_closed"):
                await members[0].request(method, f"/api/tavla/{path}")
        with refused("analysis_closed"):
            await members[0].request("POST", "/api/tavla/practice/0", {"cube": "take"})
        await seats[0].send(ResignMatch())

    assert await analyse(members[0])


async def has_tables(clients):
    return all([(await each.my_tables()).tables for each in clients])


async def test_a_match_against_a_guest_or_by_correspondence_closes_nothing(members, guest):
    async with match_between(members[0], await guest()), match_between(*members, clock="3d"):

        async def are_listed():
            return [each.begun for each in (await members[0].my_tables()).tables] == [True, True]

        await eventually(are_listed)
        assert await analyse(members[0])


async def test_errors_come_back_ten_a_day_and_an_answer_decides_when(site, players):
    player = players[0]
    reviews = [await reviewed_match(site, players, seed) for seed in (1801, 1802)]
    errors = [turn for each in reviews for turn in each.turns if turn.seat == 0 and turn.loss >= 0.08]
    practice = await player.request("GET", "/api/tavla/practice")
    assert (practice["kept"], len(practice["problems"])) == (len(errors), 10)
    missed, found = [each for each in practice["problems"] if each["position"]["dice"]][:2]
    best = (await analyse(player, {"position": found["position"]}))["plays"][0]["moves"]

    verdicts = [
        (await player.request("POST", f"/api/tavla/practice/{problem['id']}", attempt))["attempt"]["right"]
        for problem, attempt in [
            (missed, missed["played"]),
            (found, {"moves": best}),
            (found, found["played"]),
        ]
    ]

    assert verdicts == [False, True, False]
    after = await player.request("GET", "/api/tavla/practice")
    assert (after["done_today"], len(after["problems"])) == (2, 8)
    async with site.schema("tavla") as coach:
        gaps = await coach.rows(
            "SELECT id, due - tried_on FROM problems WHERE player = %s AND gap > 0", player.id
        )
    assert dict(gaps) == {missed["id"]: 1, found["id"]: 3}

    history = (await players[1].request("GET", f"/api/tavla/error-rates/{player.id}"))["matches"]
    counted = sorted(sum(each["decisions"] for each in match["phases"].values()) for match in history)
    assert counted == sorted(each.seats[0].decisions for each in reviews)


async def test_what_the_coach_holds_is_in_the_download_and_goes_with_the_account(site, members):
    player = members[0]
    which = await imported(player)
    await player.request("PUT", f"/api/tavla/imports/{which}", {"shared": True})
    await reviewed_import(player, which)
    await reviewed_match(site, members, 1803)
    held = (await player.request("GET", "/api/me/data"))["coaching"]["tavla"]
    assert all(held[part] for part in ("imports", "practice", "error_rates"))

    await player.request("POST", "/api/me/erasure", {"password": PASSWORD})

    async def is_forgotten():
        async with site.schema("tavla") as coach, site.schema("bots") as bots:
            tables = ("imports", "problems", "match_errors")
            rows = [await coach.rows(f"SELECT 1 FROM {each} WHERE player = %s", player.id) for each in tables]
            return not any([*rows, await bots.rows("SELECT 1 FROM reviews WHERE table_id ~ %s", which)])

    await eventually(is_forgotten)
