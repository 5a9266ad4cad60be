"""Private tables that wait, searches on show, and what an empty site offers."""

from kahvehane.table.commands import Start
from kahvehane_audit import verify
from kahvehane_okey.rules import OKEY
from kahvehane_okey.rules.commands import Leave
from tests.support.people import told, until_told
from tests.support.pure_table import refused

TWELVE_HOURS = 12 * 3600 * 1000


async def visit(client, table, here=True):
    return (await client.request("PUT", f"/api/tables/{table}/visit", {"here": here}))["missing"]


async def test_only_a_private_table_waits_for_hours_and_it_calls_back_whoever_is_missing(players):
    host, friend = players
    listed = (await host.view(await host.host("tavla", listed=True))).table
    table = await host.host("tavla")
    await visit(host, table, here=False)
    await friend.join(table)

    assert await visit(friend, table) == [host.id]
    await friend.request("POST", f"/api/tables/{table}/calls")

    await until_told(host, "called", "turn")
    assert (await host.view(table)).table.setup.timing.no_show == TWELVE_HOURS > listed.setup.timing.no_show
    await friend.request("DELETE", f"/api/tables/{table}/seat")
    await until_told(host, "unplayed")


async def test_a_guest_stands_up_and_starts_with_computers_only_when_the_host_is_gone(guest):
    host, one, other, restless = [await guest() for _ in range(4)]
    table = await host.host("okey")
    await visit(host, table)
    await restless.join(table)
    await one.join(table)
    await restless.request("DELETE", f"/api/tables/{table}/seat")
    await other.join(table)
    with refused("not_host"):
        await one.request("POST", f"/api/tables/{table}/start")
    await visit(host, table, here=False)

    await one.request("POST", f"/api/tables/{table}/start")

    async with one.connect(table, OKEY) as first, other.connect(table, OKEY) as second:
        await first.until(lambda: first.table.round)
        assert [each.held_by_computer for each in first.table.seats] == [True, False, False, True]
        with refused("already_begun"):
            await one.request("DELETE", f"/api/tables/{table}/seat")
        for seat in (first, second):
            await seat.send(Leave())
        await first.until(lambda: first.table.seed)
    assert verify(await one.record(table)).fault is None


async def test_a_search_is_on_show_except_across_a_block_and_a_lookout_is_told_once(guest):
    seeker, stranger, blocker, lookout = [await guest() for _ in range(4)]
    await blocker.request("PUT", f"/api/me/blocks/{seeker.id}")
    for each in (blocker, lookout):
        await each.request("POST", "/api/me/lookouts", {"game": "backgammon"})
    seek = {"id": "a", "game": "backgammon", "options": {"length": 21}}

    async def shown_to(client):
        await seeker.request("PUT", "/api/me/seek", seek)
        seeks = (await client.request("GET", "/api/seeks"))["seeks"]
        return [each["options"]["length"] for each in seeks if each["player"]["id"] == seeker.id]

    assert [await shown_to(each) for each in (stranger, blocker, seeker)] == [[21], [], []]
    await until_told(lookout, "somebody_came")
    assert await told(blocker) == []
    assert (await lookout.request("GET", "/api/me/data"))["account"]["lookouts"] == []
    await seeker.request("DELETE", "/api/me/seek")
    assert seeker.id not in str(await stranger.request("GET", "/api/seeks"))


async def test_a_practice_table_cannot_be_called_off_before_somebody_has_come(players):
    ayse, mehmet = players
    practice = await ayse.host("okey", against="easy")
    seek = {"id": "a", "game": "okey", "options": {"points": 20}, "meanwhile": practice}
    await ayse.request("PUT", "/api/me/seek", seek)

    with refused("not_paired"):
        await ayse.request("POST", f"/api/tables/{practice}/call-off")
    with refused("bad_options"):
        await mehmet.request("PUT", "/api/me/seek", seek)
    await ayse.request("DELETE", "/api/me/seek")


async def test_a_spectator_who_asks_is_seated_in_a_computers_place_at_the_next_table(guest):
    host, friend, watcher = [await guest() for _ in range(3)]
    table = await host.host("okey", {"partners": True}, listed=True)
    await friend.join(table)
    async with host.connect(table, OKEY) as first, friend.connect(table, OKEY) as second:
        await first.send(Start())
        await first.until(lambda: first.table.round)
        for seat in (first, second):
            await seat.send(Leave())
        await first.until(lambda: first.table.seed)
    await watcher.request("PUT", f"/api/tables/{table}/next-seat", {})

    await host.rematch(table)
    seats = (await friend.view(await friend.rematch(table))).table.seats

    assert [each.player for each in seats[:3]] == [host.id, friend.id, watcher.id]
    assert seats[3].computer
