"""Nobody can spoil a tournament, or stop its service, for the others."""

import asyncio

from kahvehane.client import Refused
from kahvehane.contracts.tournaments import MAX_ROUNDS
from kahvehane.tournament.decide import MAX_ENTRIES
from kahvehane_audit.tournaments import verify_tournament
from kahvehane_tournaments.index import MAX_UNFINISHED
from tests.support.community import found_club
from tests.support.people import page
from tests.support.pure_table import refused
from tests.support.tournaments import act, opened, organised, until


async def test_of_24_tournaments_at_once_only_the_limit_is_made(member):
    organiser = await member()

    tries = [organised(organiser, listed=False) for _ in range(24)]
    answers = await asyncio.gather(*tries, return_exceptions=True)

    refusals = [each.code for each in answers if isinstance(each, Refused)]
    assert refusals == ["too_many_tournaments"] * (24 - MAX_UNFINISHED)
    await act(organiser, next(each for each in answers if isinstance(each, str)), "cancellation")
    assert await organised(organiser, listed=False)


async def test_entering_and_withdrawing_over_and_over_shuts_out_only_whoever_does_it(member, guest):
    organiser, restless = await member(), await guest()
    tournament = await organised(organiser, listed=False)
    for _ in range(MAX_ENTRIES):
        await restless.enter_tournament(tournament)
        await restless.request("DELETE", f"/api/tournaments/{tournament}/entry")

    with refused("too_many_entries"):
        await restless.enter_tournament(tournament)

    await organiser.enter_tournament(tournament)
    assert len((await organiser.tournament(tournament)).entrants) == 1


async def test_a_swiss_of_people_who_never_come_ends_by_itself(site, member, guest):
    organiser = await member()
    absent = [await guest() for _ in range(8)]
    with refused("malformed"):
        await organised(organiser, format="swiss", rounds=MAX_ROUNDS + 1)
    tournament = await organised(organiser, absent, format="swiss", rounds=7, listed=False)
    await act(organiser, tournament, "start")

    for number in (1, 2):
        view = await until(
            organiser, tournament, lambda view, number=number: view.matches[-1].round == number
        )
        for match in view.matches:
            await opened(organiser, match.table)
        await site.let_pass(121)

    view = await until(organiser, tournament, lambda view: view.seed)
    assert len(view.withdrawn) in (6, 8)  # the last result may end it before its two players are withdrawn
    assert view.matches[-1].round <= 3
    assert verify_tournament(await organiser.tournament_record(tournament))


async def test_a_tournaments_record_is_made_once(site, member):
    organiser = await member()
    tournament = await organised(organiser, listed=False)
    await act(organiser, tournament, "cancellation")
    view = await until(organiser, tournament, lambda view: view.seed)
    record = await organiser.tournament_record(tournament)

    async with site.schema("projections") as projections:
        assert await projections.rows(
            "SELECT body FROM records WHERE table_id = %s", f"{tournament}/{view.version}"
        ) == [(record,)]


async def test_a_full_clubs_page_shows_its_members_a_page_at_a_time(site, member):
    admin = await member()
    club = await found_club(admin)
    async with site.schema("lobby") as lobby:
        await lobby.rows(
            """
            WITH added AS (
                INSERT INTO players (id, name, name_key, registered_at)
                SELECT %s || n, 'Şükrü ' || %s || n, 'şükrü ' || %s || n, 0 FROM generate_series(1, 999) AS n
                RETURNING id
            ) INSERT INTO club_members SELECT %s, id, 'member' FROM added
            """,
            *[club] * 4,
        )

    queries = ("", "?offset=950", f"?q=sukru+{club}999")
    pages = [await page(site, f"/c/{club}{query}", admin) for query in queries]

    assert [each.count('class="person"') for each in pages] == [50, 50, 1]
    assert len(pages[0].encode()) < 100_000
    assert len((await admin.request("GET", f"/api/clubs/{club}"))["members"]) == 1000
