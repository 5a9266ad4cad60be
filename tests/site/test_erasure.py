"""Nobody is left waiting for an erased player, and nothing of theirs is left or written afterwards."""

import pytest

from kahvehane.client import Refused
from kahvehane.contracts import PlayerRequest, chat, inbox
from kahvehane.contracts.chat import ChatPost
from kahvehane_audit import verify
from tests.support.okey import seated
from tests.support.people import PASSWORD, by_post, until_told
from tests.support.playing import match_between
from tests.support.results import append, result
from tests.support.waiting import eventually


async def erase(client):
    await client.request("POST", "/api/me/erasure", {"password": PASSWORD})


async def test_every_table_goes_on_or_ends_and_no_notice_is_written_for_them(site, member, guest):
    gone, other = await member(), await member()
    challenge = await other.host("tavla", challenge=gone.name)
    by_mail, _, _ = await by_post(gone, other)
    unfilled = await other.host("okey")
    await gone.join(unfilled)
    people = [other, gone, await guest(), await guest()]
    async with seated(people, okey := await other.host("okey")) as seats:

        async def lists_all():
            return len((await gone.my_tables()).tables) == 4

        await eventually(lists_all)

        await erase(gone)

        await seats[0].until(lambda: seats[0].table.seats[1].absent)
    await until_told(other, "unplayed", "won")
    outcomes = [(await other.view(table)).table.outcome for table in (challenge, by_mail, unfilled, okey)]
    assert [each and each.reason for each in outcomes] == ["declined", "resigned", None, None]
    assert [seat.player for seat in (await other.view(unfilled)).table.seats] == [other.id]
    for table in (challenge, by_mail):
        await eventually(lambda table=table: site.events(table, "revealed"))
        assert verify(await other.record(table)).fault is None
    async with site.bus() as bus:
        assert (await inbox.INBOX.ask(bus, gone.id)).notices == []


async def test_a_line_that_was_on_its_way_is_not_kept(site, members):
    gone, other = members
    async with match_between(gone, other) as seats:
        table = seats[0].table.id
    await erase(gone)

    async with site.bus() as bus:
        with pytest.raises(Refused, match="no_session"):
            await chat.POST_CHAT.ask(bus, PlayerRequest(gone.id, ChatPost("late", table, "Hoşça kal")))

    assert await other.chat(table) == []


async def test_the_board_closes_up_over_their_place(site, member):
    gone, other, loser = await member(), await member(), await member()
    week = {"at": 1_500_000_000_000}  # one that no other test has
    winners = [gone, gone, other]
    await append(site, other, [result(players=[each.id, loser.id], **week) for each in winners])

    await erase(gone)

    board = await other.request("GET", "/api/boards/tavla?week=2017-07-14")
    assert [(each["rank"], each["player"]) for each in board["places"]] == [(1, other.id), (2, loser.id)]
    assert board["mine"]["rank"] == 1


async def test_an_erasure_that_was_cut_short_is_finished(site, members):
    gone, other = members
    table, _, _ = await by_post(gone, other)
    await eventually(lambda: site.caught_up("projections"))

    async with site.schema("lobby") as store:
        await store.rows("UPDATE players SET name = '', erased_at = '2020-01-01' WHERE id = %s", gone.id)

    await until_told(other, "won")
    assert (await other.view(table)).table.outcome.reason == "resigned"
