import json
import re
from html import unescape

import aiohttp
import pytest
from icalendar import Calendar

from kahvehane.log.playtime import wall_time
from kahvehane_audit import verify
from kahvehane_audit.faults import Fault
from kahvehane_audit.log.tournaments import faults_in_tournaments
from kahvehane_audit.tournaments import verify_tournament
from kahvehane_tavla.rules import TAVLA
from tests.support.community import found_club
from tests.support.people import PASSWORD, page, rewards_of
from tests.support.pure_table import refused
from tests.support.pure_tournament import events_in
from tests.support.site import kahvehane
from tests.support.tournaments import act, opened, organised, players_of, resign_to, until
from tests.support.waiting import eventually


@pytest.fixture
async def four(member):
    return {each.id: each for each in [await member("Çağla") for _ in range(4)]}


async def test_a_knockout_with_a_resignation_and_an_award_leaves_a_sound_record(site, member, four):
    organiser = await member()
    tournament = await organised(organiser, four.values(), third_place=True)
    await act(organiser, tournament, "start")
    view = await organiser.tournament(tournament)
    played, awarded = view.matches
    (first, third), (fourth, second) = [
        [four[each] for each in players_of(view, match)] for match in view.matches
    ]

    await opened(first, played.table)
    assert (await eventually(lambda: notices_of(first)))[0].table == played.table
    await resign_to(first, third, played.table)
    await opened(second, awarded.table)
    async with second.connect(awarded.table, TAVLA) as seat, fourth.connect(awarded.table, TAVLA):
        await seat.until(lambda: seat.table.round)
        await act(organiser, tournament, "awards", round=1, place=1, winners=[second.id])
        await seat.until(lambda: seat.table.seed)
    final, for_third = (await until(organiser, tournament, lambda view: len(view.matches) == 4)).matches[2:]
    await resign_to(third, fourth, for_third.table)
    await until(organiser, tournament, lambda view: view.matches[3].result)
    told = await page(site, f"/tournaments/{tournament}", third)
    assert ("başka maçın kalmadı" in told, "bıraktı" in told, ">Çekil<" in told) == (True, True, False)
    await resign_to(first, second, final.table)
    view = await until(organiser, tournament, lambda view: view.seed)

    assert [view.sides[each.side][0] for each in view.standings] == [first.id, second.id, third.id, fourth.id]
    assert view.started_at <= wall_time() < view.terms.starts_at
    link = unescape(
        re.search(r'href="([^"]+/csv[^"]+)"', await page(site, f"/tournaments/{tournament}", first))[1]
    )
    async with aiohttp.request("GET", site.url + link) as response:
        header, champion, *_ = (await response.read()).decode("utf-8-sig").splitlines()
    assert header == '"Sıra";"Oyuncu";"Galibiyet";"Bay";"Eşitliği bozan";"Not"'
    assert champion == f'1;"{(await first.me()).name}";2;0;"";""'
    assert verify(await second.record(awarded.table)).fault is None
    assert (await rewards_of(second, awarded.table)).why == "unplayed"
    with refused("tournament_table"):
        await first.rematch(played.table)

    async def trophies():
        return (await first.request("GET", f"/api/players/{third.id}/trophies"))["tournaments"]

    assert (await eventually(trophies))[0]["trophy"] == 3
    record = json.loads(await first.tournament_record(tournament))
    tables = {each.table: await first.record(each.table) for each in (played, for_third, final)}
    keys = (await first.request("GET", "/api/keys"))["keys"]
    assert verify_tournament(json.dumps(record).encode(), keys, tables) == (3, 3, 0, 0)
    events_in(record, "decided")[-1]["ranks"].reverse()
    with pytest.raises(Fault, match="result: the record has ranks"):
        verify_tournament(json.dumps(record).encode(), None, tables)
    async with site.bus() as bus:
        assert [each async for each in faults_in_tournaments(bus, archive=None)] == []


async def test_a_clubs_new_tournament_is_on_its_members_front_pages(site, member):
    admin, fellow, outsider = [await member() for _ in range(3)]
    club = await found_club(admin, members=[fellow])

    tournament = await organised(admin, club=club, starts_in=3600_000)

    async def is_shown():
        return tournament in await page(site, "/lists", fellow)

    await eventually(is_shown)
    assert tournament not in await page(site, "/lists", outsider)


async def notices_of(client):
    return (await client.inbox()).notices


async def test_withdrawing_and_erasure_forfeit_and_move_no_elo(member, four):
    organiser = await member()
    tournament = await organised(organiser, four.values(), format="round_robin")
    await act(organiser, tournament, "start")
    view = await organiser.tournament(tournament)
    leaver, erased = [four[players_of(view, match)[0]] for match in view.matches]

    await leaver.request("DELETE", f"/api/tournaments/{tournament}/entry")
    await erased.request("POST", "/api/me/erasure", {"password": PASSWORD})

    view = await until(organiser, tournament, lambda view: len(view.matches) > 2)
    assert [(each.result.how, each.result.ranks) for each in view.matches[:2]] == [("forfeit", (None, 1))] * 2
    assert (await rewards_of(organiser, view.matches[0].table)).shares == []
    await act(organiser, tournament, "cancellation")
    view = await until(organiser, tournament, lambda view: view.seed)
    assert verify_tournament(await organiser.tournament_record(tournament))[0] == 2


async def test_it_starts_by_itself_with_those_who_checked_in_or_is_cancelled(member, four):
    organiser = await member()
    enough, too_few = [await organised(organiser, starts_in=15_000) for _ in range(2)]
    for tournament, entrants in ((enough, [*four.values()]), (too_few, [organiser])):
        await until(organiser, tournament, lambda view: view.phase == "checking_in")
        for entrant in entrants:
            await entrant.enter_tournament(tournament)

    assert len((await until(organiser, enough, lambda view: view.sides)).matches) == 2
    assert (await until(organiser, too_few, lambda view: view.seed)).phase == "cancelled"
    await act(organiser, enough, "cancellation")


async def test_a_bad_request_is_refused_with_its_cause(members, guest):
    organiser, other = members
    club = await found_club(organiser)
    of_club = await organised(organiser, [organiser], club=club)

    for plan, code in [
        ({"starts_in": -1000}, "bad_start"),
        ({"max_players": 257}, "bad_player_limit"),
        ({"format": "round_robin", "max_players": 21}, "bad_player_limit"),
        ({"game": "okey", "format": "lives"}, "bad_format"),
        ({"options": {"length": 4}}, "bad_options"),
        ({"name": " "}, "name_empty"),
        ({"club": club}, "admins_only"),
    ]:
        with refused(code):
            await organised(other, **plan)
    for request, code in [
        (lambda: organiser.enter_tournament(of_club), "already_entered"),
        (lambda: other.enter_tournament(of_club), "members_only"),
        (lambda: act(other, of_club, "cancellation"), "not_organiser"),
        (lambda: act(organiser, of_club, "start"), "too_few_players"),
        (lambda: other.tournament_record(of_club), "not_ended"),
        (lambda: other.tournament("a" * 20), "no_such_tournament"),
    ]:
        with refused(code):
            await request()
    with refused("not_registered"):
        await organised(await guest())


async def test_the_calendar_file_keeps_a_name_as_text(site, member):
    tournament = await organised(await member(), name="Kış; a,b \\n END:VEVENT", listed=False)

    async with aiohttp.request("GET", f"{site.url}/api/tournaments/{tournament}/calendar") as response:
        [event] = Calendar.from_ical(await response.text()).walk("VEVENT")

    assert (response.content_type, event["summary"][:8]) == ("text/calendar", "Kış; a,b")


async def test_a_ban_withdraws_a_player(site, members):
    organiser, banned = members
    tournament = await organised(organiser, members, listed=False)

    assert kahvehane("moderate", "ban", banned.id, "--data", site.data).returncode == 0

    view = await until(organiser, tournament, lambda view: len(view.entrants) == 1)
    assert view.entrants[0].player == organiser.id
