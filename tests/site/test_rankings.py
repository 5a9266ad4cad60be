import csv
import io

import aiohttp

from kahvehane.log.playtime import wall_time
from tests.support.community import found_club
from tests.support.pure_table import refused
from tests.support.results import DAY, append, at, result


async def test_months_and_years_turn_at_midnight_in_istanbul(site, members):
    players = [each.id for each in members]
    moments = ("2011-11-30T23:59:59", "2011-12-01T00:00:00", "2011-12-31T23:59:59", "2012-01-01T00:00:00")
    await append(site, members[0], [result(players=players, at=at(f"{each}+02:00")) for each in moments])

    async def board(period, day):
        found = await members[0].request("GET", f"/api/boards/tavla?period={period}&week={day}")
        return found["week"], found["mine"]["cekirdek"], found["mine"]["provisional"], found["later"]

    assert await board("month", "2011-11-15") == ("2011-11-01", 10, True, "2011-12-01")
    assert await board("month", "2011-12-31") == ("2011-12-01", 20, True, "2012-01-01")
    assert await board("year", "2011-06-01") == ("2011-01-01", 30, True, "2012-01-01")


async def test_the_ranking_needs_ten_counted_matches_and_one_in_the_last_thirty_days(site, members):
    ayse = members[0]
    players = [each.id for each in members]

    async def after(*days_ago):
        await append(site, ayse, [result(players=players, at=wall_time() - DAY * each) for each in days_ago])
        career = (await ayse.request("GET", f"/api/players/{ayse.id}/profile"))["careers"]
        is_provisional = next(each["provisional"] for each in career if each["game"] == "tavla")
        mine = (await ayse.request("GET", "/api/rankings/tavla"))["mine"]
        return is_provisional, mine and mine["wins"]

    assert await after(*range(50, 41, -1)) == (True, None)
    assert await after(31) == (False, None)
    assert await after(29) == (False, 11)


async def test_a_clubs_board_has_only_its_members_and_its_file_opens_safely_in_a_spreadsheet(site, member):
    formula, turkish, stranger = [await member(name) for name in ('=1+1;"x"', "Çağrı İşçi", "Yabancı")]
    club = await found_club(formula, members=[turkish])
    games = [(formula, turkish), (stranger, turkish)]
    await append(site, formula, [result(players=[one.id, other.id], at=wall_time()) for one, other in games])
    path = f"/api/boards/tavla/csv?club={club}&period=year"

    for separator, name in ((",", "comma"), (";", "semicolon")):
        headers = {"Authorization": f"Bearer {turkish.token}"}
        async with aiohttp.request("GET", f"{site.url}{path}&separator={name}", headers=headers) as response:
            data = await response.read()
        rows = list(csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter=separator))
        assert data.startswith(b"\xef\xbb\xbf")
        assert [(row[0], row[1], row[4]) for row in rows[1:]] == [
            ("1", f"'{formula.name}", "10"),
            ("2", turkish.name, "4"),
        ]
    with refused("members_only"):
        await stranger.request("GET", path)
