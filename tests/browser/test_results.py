"""Every page tells the same story of a match: who won, who did what, and why."""

import re

import pytest
from playwright.async_api import expect

from kahvehane.client import Cancel, Ready
from kahvehane_okey.rules import OKEY, Leave
from kahvehane_tavla.rules import TAVLA, ResignGame, ResignMatch
from tests.support.finishes import match_with_a_finish
from tests.support.offline_table import FAR_AHEAD, OfflineTable
from tests.support.people import rewards_of
from tests.support.planting import store
from tests.support.playing import match_between, play_turn
from tests.support.site import kahvehane
from tests.support.waiting import eventually

NAMES = ("Ayşe", "Mehmet", "Zeynep", "Can")


def won_on_points_by_one_who_left(players):
    for seed in range(500, 600):
        match = OfflineTable(OKEY, seed, players, FAR_AHEAD, points=6).play(turns=1)
        match.send(leaver := match.table.turn.seat, Leave())
        ranks = match.play_for_the_absent().table.outcome.ranks
        if ranks[leaver] == 1 and ranks.count(2) == 1:
            return match.revealed(), leaver, ranks.index(2)
    raise AssertionError("no seed gives such a match")


async def test_whoever_left_with_the_most_points_has_lost_on_every_page(site, guest, person):
    people = [await guest(name) for name in NAMES]
    match, leaver, winner = won_on_points_by_one_who_left([each.id for each in people])
    table = await store(site, match)
    won = f"Maçı {NAMES[winner]} kazandı"
    why = f"{NAMES[leaver]} masadan kalktığı için"

    at = await person(f"/t/{table}", client=people[leaver])
    await expect(at["#ending-title"]).to_have_text(won)
    await expect(at["#ending-absence"]).to_contain_text(why)
    await expect(at["#ended .standings bdi"].last).to_have_text(NAMES[leaver])
    await at.page.goto(f"/t/{table}/replay")
    await expect(at["#turns li"].last).to_contain_text(f"{won}. {why}")
    await expect(at["#turns button"].nth(1)).to_contain_text(f"{NAMES[leaver]} masadan kalktı")
    await expect(at["#turns button"].nth(2)).to_contain_text(f"{NAMES[leaver]} yerine bilgisayar")
    shares = (await rewards_of(people[0], table)).shares
    assert [n for n, share in enumerate(shares) if share.won] == [winner]
    assert [(await people[n].my_tables()).tables[0].verdict for n in (leaver, winner)] == ["lost", "won"]
    lines = kahvehane("replay", "--moves", f"{site.url}/t/{table}", text=True).stdout.splitlines()
    assert lines[1].endswith(f"Seat {leaver} leaves")
    assert f"Computer, for Seat {leaver}: " in lines[2]
    assert lines[-1].startswith(f"Won by Seat {winner} ")


@pytest.mark.parametrize("cost", [4, 8])
async def test_a_persons_show_and_a_costly_finish_are_verified_and_replayed(site, guest, person, cost):
    match = match_with_a_finish(cost, tuple([(await guest(name)).id for name in NAMES]))
    table = await store(site, match)

    at = await person(f"/t/{table}")
    assert (await at.verdict())[0] == "yes"
    await at.page.goto(f"/t/{table}/replay")
    await expect(at["#turns"]).to_contain_text(f"(Çiftten. Diğer herkesten {cost} sayı düşer.)")
    first = await at["#turns button"].first.inner_text()
    assert re.search(r"(Ayşe|Mehmet|Zeynep|Can)\s+gösterge yaptı", first)
    assert not re.search(r"(\w+)\s+\1\s+gösterge", first)
    await at.page.keyboard.press("End")
    scores = [str(score).replace("-", "−") for score in match.table.outcome.scores]
    await expect(at[".plate .points"]).to_have_text(scores)
    assert min(match.table.outcome.scores) < 0 or cost == 4


async def test_resigned_games_are_told_as_such_in_the_replay_and_the_review(players, person):
    async with match_between(*players, length=3) as seats:
        loser = seats[0].table.turn.seat  # so after three turns they resign out of turn
        for game in (1, 2):
            for _ in range(3):
                await play_turn(seats)
            await seats[loser].send(ResignGame(game))
            for seat in seats if game == 1 else ():
                await seat.send(Ready(1))
            for seat in seats:
                await seat.until(lambda seat=seat: seat.table.round == 2)
    table = seats[0].table.id

    at = await person(f"/t/{table}/replay#4")
    await expect(at["#now > bdi"]).to_have_text(NAMES[loser])
    await expect(at["#now > span"]).to_contain_text("oyundan çekildi")
    await at.page.get_by_role("link", name="English").click()
    await expect(at["#now"]).to_contain_text("resigned the game")
    await at.page.keyboard.press("End")
    assert sorted(await at[".side b"].all_inner_texts()) == ["0/3", "4"]

    await at.page.goto(f"/t/{table}/review#1")
    await expect(at["#verdict"]).to_have_text("Resignation decided this one")
    figures = [re.sub(r"[^\d−]", "", each) for each in await at["#shares dd"].all_inner_texts()]
    *shares, total = (int(each.replace("−", "-")) for each in figures)
    terms = [each for each in await at["#shares dt"].all_text_contents() if each != "unexplained"]
    assert terms == ["at the start", "the dice", "the play", "resignations", "at the end"]
    assert (sum(shares), total) == (100, 100)
    await at.press("#later")
    await at.page.wait_for_url("**#2")
    await at.page.reload()
    await expect(at["#place"]).to_contain_text("Turn 2 of")


async def test_a_replay_says_so_while_its_record_will_not_load(players, seats, person):
    await seats[0].send(ResignMatch())
    at = await person("/help")
    await at.page.route("**/record", lambda route: route.fulfill(status=502))

    await at.page.goto(f"/t/{seats[0].table.id}/replay")
    await expect(at["#now"]).to_contain_text("Kayıt yüklenemedi")
    await at.page.unroute("**/record")
    await expect(at["#turns"]).to_contain_text("Ayşe maçtan çekildi")


async def test_an_offer_of_a_rematch_ends_with_its_table_and_the_next_one_is_told(players, seats, person):
    ayse, mehmet = players
    old = seats[0].table.id
    at = await person(f"/t/{old}", client=ayse)
    await expect(at["body"]).to_have_attribute("data-phase", "playing")
    await seats[1].send(ResignMatch())

    async def is_read():
        return [each.read for each in (await ayse.inbox()).notices] == [True]

    await eventually(is_read)  # she watched it end
    first = await mehmet.rematch(old)
    await expect(at["#rematch-asked"]).to_have_text("Mehmet rövanş istiyor.")
    async with mehmet.connect(first, TAVLA) as seat:
        await seat.send(Cancel())
    await expect(at["#rematch-asked"]).to_have_text("")

    second = await mehmet.rematch(old)
    await expect(at["#rematch-asked"]).to_have_text("Mehmet rövanş istiyor.")
    assert await ayse.rematch(old) == second
    async with ayse.connect(second, TAVLA) as white, mehmet.connect(second, TAVLA):
        await white.until(lambda: white.table.round)
        await white.send(ResignMatch())
    await expect(at["#rematch-asked"]).to_have_text("Rövanş oynandı.")

    await at.press("#rematch")
    await expect(at["#awaited"]).to_contain_text("Mehmet")
    assert (await mehmet.view(second)).table.rematch.table == at.page.url.rpartition("/")[2]
