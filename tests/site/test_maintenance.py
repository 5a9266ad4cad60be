"""Audit, annul, rebuild, backup and restore, on a site of this module's own. Later tests damage it."""

import asyncio
import json
import secrets
import stat
from contextlib import AsyncExitStack, asynccontextmanager
from zipfile import ZipFile

import psycopg
import pytest
from msgspec.structs import replace

from kahvehane.client import Client
from kahvehane.log.results import ResultLog
from kahvehane.log.streams import subject_of, write_after
from kahvehane.log.tables import TableLog
from kahvehane.table.ids import TableId
from kahvehane_audit import verify
from kahvehane_tavla.rules import TAVLA
from tests.support.offline_table import OfflineTable
from tests.support.okey import play_plainly, seated
from tests.support.people import PASSWORD, by_post, page, rewards_of, told, until_told
from tests.support.playing import match_between, play_out, play_turn
from tests.support.site import Site, kahvehane
from tests.support.waiting import eventually

DERIVED = [
    "tables",
    "seats",
    "tallies",
    "dice",
    "position",
    "results",
    "shares",
    "standings",
    "weeks",
    "rivalries",
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("kept") / "data", separate=True, bot_pace_seconds=0) as site:
        yield site


async def operate(data, *arguments):
    return await asyncio.to_thread(kahvehane, *arguments, "--data", data, text=True)


async def audit(data, *filters):
    done = await operate(data, "audit", "--json", *filters)
    report = json.loads(done.stdout or "null")
    assert (done.stderr, done.returncode) == ("", bool(report and report["findings"]))
    return report


def findings(report):
    return {(each["kind"], each["table"]) for each in report["findings"]}


def query(site, statement, *values):
    with psycopg.connect(site.addresses["database_url"]) as connection:
        cursor = connection.execute(statement, values or None)
        return cursor.description and cursor.fetchall()


def derived(site):
    return {name: sorted(map(repr, query(site, f"TABLE projections.{name}"))) for name in DERIVED}


async def settled(site):
    await eventually(lambda: site.caught_up("projections"))
    async with site.bus() as bus:
        results = await ResultLog(bus).length()
    await eventually(lambda: query(site, "TABLE projections.position") == [(results,)])


async def played(*people):
    async with match_between(*people, length=1) as seats:
        await play_out(seats)
    await rewards_of(people[0], seats[0].table.id)
    return seats[0].table.id


@asynccontextmanager
async def under_load(guest):
    """Matches are played from start to end for as long as the block runs."""
    over = asyncio.Event()

    async def keep_playing(*people):
        while not over.is_set():
            await played(*people)

    tasks = [asyncio.create_task(keep_playing(await guest(), await guest())) for _ in range(2)]
    try:
        yield
    finally:
        over.set()
        await asyncio.gather(*tasks)


async def test_what_a_site_serves_verifies_exports_and_is_counted(site, members):
    table = await played(*members)
    async with seated(members[:1], hand := await members[0].host("okey", against="easy")) as [seat]:
        await play_plainly(seat)
    keys = (await members[0].request("GET", "/api/keys"))["keys"]

    records = [await members[0].record(each) for each in (table, hand)]

    assert [verify(each, keys).origin_checked for each in records] == [True, True]
    assert members[0].name.replace(" ", "_") in await members[0].mat(table)
    assert (
        "Won by"
        in (
            await asyncio.to_thread(kahvehane, "replay", f"{site.url}/t/{table}", "--moves", text=True)
        ).stdout
    )
    await settled(site)
    report, published = await audit(site.data), await members[0].request("GET", "/api/dice")
    assert (report["findings"], report["dice"]) == ([], published)
    assert published["rolls"] == len(json.loads(records[0])["fairness"]["rolls"])
    assert f'id="rolls">{published["rolls"]}<' in await page(site, "/dice")


async def test_moderating_without_a_lobby_says_that_the_site_must_run(site):
    with site.without("lobby"):
        done = await operate(site.data, "moderate", "reports")

    assert done.stderr == "Error: the lobby is not answering; moderating needs a running site\n"


async def test_an_annulment_takes_back_what_a_match_gave_and_edits_nothing(site, members):
    kept, table = await played(*members), await played(*members)
    record, [first, _] = await members[0].record(table), (await members[0].rewards(kept)).shares

    assert (await operate(site.data, "annul", table, "--reason", "<b>anlaşmalı</b>")).returncode == 0

    await settled(site)
    rewards = await members[0].rewards(table)
    assert (rewards.why, rewards.note, {each.cekirdek for each in rewards.shares}) == (
        "annulled",
        "<b>anlaşmalı</b>",
        {0},
    )
    career = (await members[1].request("GET", f"/api/players/{first.player}/profile"))["careers"][1]
    standing = career["standing"]
    assert (standing["rating"], standing["cekirdek"], standing["wins"] + standing["losses"]) == (
        first.rating,
        first.cekirdek,
        1,
    )
    assert (sum(earned for _, earned in career["weeks"]), sum(career["against_me"])) == (first.cekirdek, 1)
    assert await members[0].record(table) == record
    assert "annulled before" in (await operate(site.data, "annul", table, "--reason", "yine")).stderr


async def test_dropped_projections_are_rebuilt_the_same_and_nobody_is_told_again(site, members):
    record = await members[0].record(table := await played(*members))
    await until_told(members[1], "won" if (await members[1].rewards(table)).shares[1].won else "lost")
    await settled(site)
    before, notices = derived(site), await members[1].inbox()
    query(site, "DROP SCHEMA projections CASCADE")

    assert (await operate(site.data, "rebuild")).stdout.startswith("Rebuilt from")

    assert derived(site) == before
    assert (await members[0].record(table), await members[1].inbox()) == (record, notices)


async def test_a_rebuild_puts_the_list_of_open_tables_right(site, members):
    waiting = await members[0].host("tavla", {"clock": "1d"}, listed=True)
    await settled(site)
    query(site, f"UPDATE lobby.table_states SET is_waiting = false WHERE table_id = '{waiting}'")
    query(site, "INSERT INTO lobby.table_states VALUES ('lost', 9, '{}', false, 1, '{}', '{}', true, false)")

    await operate(site.data, "rebuild")

    assert waiting in [each.table for each in await members[1].open_tables()]
    assert query(site, "SELECT 1 FROM lobby.table_states WHERE table_id = 'lost'") == []


async def test_rebuild_and_audit_while_people_play(site, guest):
    async with under_load(guest):
        assert (await operate(site.data, "rebuild")).stderr == ""
        assert findings(await audit(site.data)) == set()

    await settled(site)
    assert findings(await audit(site.data)) == set()
    assert await site.metric("projections", "kahvehane_set_aside_total") == 0


async def test_a_backup_under_load_is_restored_its_matches_finish_and_the_audit_is_clean(
    site, members, guest, tmp_path
):
    finished, file, data = await played(*members), tmp_path / "backup.zip", tmp_path / "data"
    record, rewards = await members[0].record(finished), await members[0].rewards(finished)
    await members[0].say(finished, "eline sağlık")
    unfinished, mover, _ = await by_post(*members)
    await eventually(lambda: is_told(mover, "turn"))
    async with under_load(guest):
        assert "Keep it secret" in (await operate(site.data, "backup", file)).stdout
    too_late = await members[0].host("tavla", listed=True)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "holds data" in (await operate(site.data, "restore", file)).stderr

    assert (await operate(data, "restore", file)).stderr == ""

    async with AsyncExitStack() as stack:
        restored = stack.enter_context(Site(data))
        people = [await stack.enter_async_context(Client(restored.url, each.token)) for each in members]
        assert (await people[0].sign_in(members[0].name, PASSWORD)).id == members[0].id
        assert (await people[0].record(finished), await people[0].rewards(finished)) == (record, rewards)
        assert [line.text for line in await people[0].chat(finished)] == ["eline sağlık"]
        assert (await told(people[members.index(mover)])).count("turn") == 1
        assert too_late not in [each.table for each in await people[1].open_tables()]
        seats = [await stack.enter_async_context(each.connect(unfinished, TAVLA)) for each in people]
        assert seats[0].table.restored
        await play_out(seats)
        assert (await rewards_of(people[0], unfinished)).why == "restored"
        new = await played(*people)
        assert (await people[0].rewards(new)).why is None
        assert (await people[0].view(new)).table.key != seats[0].table.key
        await restored.let_pass(8 * 24 * 3600)  # the tables that nobody comes back to run out of time
        await eventually(lambda: not query(restored, "SELECT 1 FROM clock.wakeups WHERE due IS NOT NULL"))
    assert findings(await audit(data)) == set()


async def is_told(client, kind):
    return kind in await told(client)


async def test_a_file_that_is_no_whole_backup_is_refused_and_nothing_is_written(site, tmp_path):
    await operate(site.data, "backup", file := tmp_path / "backup.zip")
    file.write_bytes(file.read_bytes()[:-100])

    done = await operate(tmp_path / "data", "restore", file)

    assert (done.stderr, (tmp_path / "data").exists()) == (
        f"Error: {file} is not a whole Kahvehane backup\n",
        False,
    )


async def test_a_backup_that_lacks_an_entry_is_refused_and_nothing_is_written(site, tmp_path):
    await operate(site.data, "backup", file := tmp_path / "backup.zip")
    with ZipFile(file) as whole, ZipFile(part := tmp_path / "part.zip", "w") as rest:
        *kept, lost = whole.namelist()[::-1]
        for name in kept:
            rest.writestr(name, whole.read(name))

    done = await operate(tmp_path / "data", "restore", part)

    assert (done.stderr.endswith(f"it lacks {lost}\n"), (tmp_path / "data").exists()) == (True, False)


async def test_a_folder_whose_restore_was_cut_short_is_neither_started_nor_restored_into(site, tmp_path):
    await operate(site.data, "backup", file := tmp_path / "backup.zip")
    (data := tmp_path / "data").mkdir()
    (data / "restoring").touch()

    for command in (["restore", file], ["up"]):
        done = await operate(data, *command)
        assert (done.returncode, f"a restore into {data} was cut short" in done.stderr) == (1, True)


async def test_audit_finds_a_wrong_row_a_bad_commit_a_bad_snapshot_and_a_stuck_table(site, members):
    miscounted = await played(*members)
    async with match_between(*members) as seats:
        await play_turn(seats)
    cheated, drifted = seats[0].table.id, OfflineTable(seed=1)
    forgotten, junk = OfflineTable(), TableId.new(0, "tavla", "live", secrets.token_bytes(12))
    await settled(site)
    query(site, "UPDATE projections.standings SET rating = 2000 WHERE player = %s", members[0].id)
    query(site, "UPDATE projections.tables SET begun = false WHERE table_id = %s", miscounted)
    async with site.bus() as bus:
        log = TableLog(bus)
        sequence, last = await log.head(TableId.parse(cheated))
        again = replace(last, version=last.version + 1)  # the same turn twice
        await log.append(TableId.parse(cheated), again, sequence)
        await write_after(bus, subject_of(junk), 0, b"not json")
        await log.append(TableId.parse(forgotten.table.id), forgotten.commits[0], 0)
        wrong = replace(drifted.commits[0], at=0, snapshot=drifted.commits[1].snapshot)
        await log.append(TableId.parse(drifted.table.id), wrong, 0)

        with site.without("clock"):
            await site.let_pass(1000)
            report = await audit(site.data)

    expected = {
        ("projection", miscounted),
        ("projection", None),
        ("rules", cheated),
        ("unreadable", str(junk)),
        ("stuck", forgotten.table.id),
    }
    assert findings(report) >= expected
    assert ("snapshot", drifted.table.id) in findings(report)
    assert findings(await audit(site.data, "--table", f"{site.url}/t/{miscounted}")) == {
        ("projection", miscounted)
    }
    assert (await operate(site.data, "audit", "--table", "nothing")).returncode == 2
    assert (await audit(site.data, "--player", members[1].name))["tables"] == 2
    assert (await audit(site.data, "--since", "2023-11-15", "--until", "2023-11-15"))["tables"] == 1
