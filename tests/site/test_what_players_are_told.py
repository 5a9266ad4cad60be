import aiohttp

from kahvehane.contracts.moderation import REPORTS, ReportQuery
from kahvehane_tavla.rules import ResignMatch
from tests.support.people import by_post, page, rewards_of, until_told
from tests.support.playing import match_between
from tests.support.waiting import eventually


async def test_a_report_from_a_spectator_or_a_profile_has_the_chat(site, guest, players, seats):
    table, accused = seats[0].table.id, players[1]
    await accused.say(table, "Zar tutuyorsun!")
    for where in (table, None):
        await (await guest()).request(
            "POST", "/api/reports", {"player": accused.id, "reason": "Kaba", "table": where}
        )

    reports = []
    async with site.bus() as bus:
        while more := await REPORTS.ask(bus, ReportQuery(reports[-1].number if reports else 0)):
            reports += more

    assert [each.lines for each in reports if each.accused.id == accused.id] == [["Zar tutuyorsun!"]] * 2


async def test_the_download_has_every_notice(site, member):
    ayse = await member()
    async with site.schema("notify") as store:
        await store.rows(
            """INSERT INTO notices (topic, subject, player, kind, turn, others, at)
               SELECT 'table', 'table', %s, 'turn', n, '{}', 1000 * extract(epoch FROM now())
               FROM generate_series(1, 715) AS n""",
            ayse.id,
        )

    assert len((await ayse.request("GET", "/api/me/data"))["inbox"]) == 715


async def test_a_hosts_table_is_not_on_offer_while_they_play_another(guest, players):
    stranger = await guest()
    table = await players[0].host("okey", listed=True)

    async def is_offered(wanted):
        return (table in [each.table for each in await stranger.open_tables()]) == wanted

    await eventually(lambda: is_offered(True))
    async with match_between(*players) as seats:
        await eventually(lambda: is_offered(False))
        await seats[0].send(ResignMatch())
    await eventually(lambda: is_offered(True))


async def test_a_declined_challenge_says_so_and_an_ending_that_was_seen_early_is_not_new(site, members):
    ayse, mehmet = members
    table = await ayse.host("tavla", challenge=mehmet.name)
    await ayse.request("POST", "/api/me/inbox/read", {"table": table})

    await mehmet.decline(table)

    await until_told(ayse, "unplayed")
    assert (await ayse.inbox()).unread == 0
    assert "davetini reddetti" in await page(site, "/inbox", ayse)


async def test_the_last_minutes_of_a_correspondence_turn_are_shown(site, players):
    table, mover, _ = await by_post(*players)
    await eventually(lambda: site.caught_up("projections"))
    async with site.schema("projections") as store:
        await store.rows(
            "UPDATE tables SET deadline = deadline - %s WHERE table_id = %s", 4290 * 60_000, table
        )

    assert "dakika kaldı" in await page(site, "/lists", mover)


async def test_a_private_match_is_no_link_and_a_language_keeps_the_query(site, members):
    async with match_between(*members) as seats:
        await seats[0].send(ResignMatch())
    await rewards_of(members[0], seats[0].table.id)

    profile = await page(site, f"/p/{members[0].id}?offset=0")

    assert '<div class="row private">' in profile
    link = f"/language/en?back=/p/{members[0].id}%3Foffset%3D0"
    assert link in profile
    async with aiohttp.request("GET", site.url + link) as response:
        assert response.url.path_qs == f"/p/{members[0].id}?offset=0"
