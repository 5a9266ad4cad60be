"""The database's columns, held against a player's data download and against their erasure."""

import secrets
from collections import defaultdict

from kahvehane.client import Client
from kahvehane.log.streams import CHAT_STREAM, chat_subject, read_last
from kahvehane_lobby.chat.feature import purge_again
from kahvehane_tavla.rules import ResignMatch
from tests.support.community import befriend, found_club, make_room, set_role
from tests.support.mat import imported, reviewed_import
from tests.support.moderation import act_on, appointed, erase, registered_from
from tests.support.okey_reviews import reviewed_hand
from tests.support.people import rewards_of, until_told
from tests.support.personal_columns import NOT_PERSONAL, PERSONAL
from tests.support.playing import match_between, play_turn
from tests.support.push import PushService
from tests.support.tournaments import act, entered_by_name, organised
from tests.support.waiting import eventually

EMPTY = (None, "", [], False, "anyone")
_COLUMNS = """
    SELECT table_schema || '.' || table_name, column_name FROM information_schema.columns
    WHERE table_schema NOT IN ('pg_catalog', 'information_schema') AND table_schema NOT LIKE 'test\\_%%'
      AND table_name <> 'migrations' ORDER BY ordinal_position
"""


async def columns_by_table(site):
    columns = defaultdict(set)
    async with site.schema("lobby") as database:
        for table, column in await database.rows(_COLUMNS):
            columns[table].add(column)
    return columns


async def rows_about(site, player):
    """By table."""
    async with site.schema("lobby") as database:
        query = "SELECT to_jsonb(own) FROM {} AS own, (SELECT %s::text AS me) AS asked WHERE {}"
        return {
            table: [row for (row,) in await database.rows(query.format(table, rows.whose), player.id)]
            for table, rows in PERSONAL.items()
        }


def values_at(document, path):
    """A list stands for each of its items. Raises `KeyError` if the path leads nowhere."""
    found = [document]
    for key in path.split("."):
        found = [each[key] for each in found]
        found = [item for each in found for item in (each if isinstance(each, list) else [each])]
    return found


async def leave_a_row_in_every_table(site, me, other, moderator):
    await me.request("PUT", "/api/me/avatar", {"avatar": "cat"})
    await me.request("POST", "/api/me/tokens", {"label": "dizüstü"})
    await befriend(me, other)
    await me.request("POST", f"/api/clubs/{await found_club(me)}/announcements", {"id": "a", "text": "Cuma"})
    await make_room(other, [me])
    await me.request("POST", "/api/me/lookouts", {"game": "backgammon"})
    await set_role(other, await found_club(other, members=[me]), me, None)
    await me.request("PUT", f"/api/me/blocks/{moderator.id}")
    async with match_between(me, other, length=1) as seats:
        table = seats[0].table.id
        for _ in range(6):
            await play_turn(seats)
        await seats[1].send(ResignMatch())
    await rewards_of(me, table)
    await me.review(table)
    await until_told(me, "expelled", "won")
    await me.request("POST", "/api/me/inbox/read", {"table": table})
    await reviewed_import(me, match := await imported(me))
    await me.request("POST", "/api/tavla/practice", {"match": match, "seat": 0})
    await reviewed_hand(site, me)
    await me.request("PUT", "/api/me/seek", {"id": "own", "game": "tavla", "options": {"length": 11}})
    await me.request("POST", "/api/reports", {"player": other.id, "reason": "kaba", "table": table})
    await me.request("PUT", "/api/me/notifications", {"reminder": False})
    await me.request("PUT", "/api/me/privacy", {"appear_offline": True, "challenges_from": "friends"})
    browser = PushService([])
    browser.endpoint = f"{site.url}/no-push-is-sent/{me.id}"
    await me.request("PUT", "/api/me/push", browser.subscription())
    tournament = await organised(me, listed=False)
    await me.request("POST", f"/api/tournaments/{tournament}/television")
    [named] = (await entered_by_name(me, tournament, "Benim Adım")).values()
    joining = {"name": (await me.me()).name}
    await me.request("PUT", f"/api/tournaments/{tournament}/names/{named}/account", joining)
    await act(me, tournament, "cancellation")
    await act_on(moderator, me, "rename", name=f"Oyuncu {secrets.token_hex(3)}")
    await act_on(moderator, me, "mute")
    await moderator.request("POST", f"/api/moderation/players/{me.id}/recovery-link", {"reason": "aradı"})
    async with site.schema("lobby") as lobby:  # this site has no provider
        await lobby.rows("INSERT INTO identities VALUES ('https://id.test', %s, %s)", me.id[::-1], me.id)
        await lobby.rows("INSERT INTO restricted_identities VALUES (%s, %s)", me.id.encode(), me.id)
    await appointed(site, me)
    await me.request("POST", "/api/moderation/invitations", {"label": "Dayım"})


async def test_every_column_is_accounted_for(site):
    declared = {table: set(columns.split()) for table, columns in NOT_PERSONAL.items()}
    declared |= {table: {*rows.shown, *rows.withheld.split()} for table, rows in PERSONAL.items()}

    assert await columns_by_table(site) == declared


async def test_the_download_has_what_is_held_and_an_erasure_leaves_only_what_is_kept(site, member):
    registered = await registered_from(site, "203.0.113.90")
    async with Client(site.url, registered.token) as me:
        me.id = registered.id
        await leave_a_row_in_every_table(site, me, await member(), await appointed(site, await member()))

        async def every_table_has_rows():
            held = await rows_about(site, me)
            return all(held.values()) and held

        held = await eventually(every_table_has_rows)
        download = await me.request("GET", "/api/me/data")
        await erase(me)

    for table, rows in PERSONAL.items():
        for column, path in rows.shown.items():
            shown = str(values_at(download, path))
            texts = [row[column] for row in held[table] if isinstance(row[column], str)]
            is_time = column.endswith(("_at", "_until", "since")) or column == "at"
            assert is_time or all(text in shown for text in texts), (table, column)
            assert values_at(download, path), (table, column)

    for table, left in (await rows_about(site, me)).items():
        kept = PERSONAL[table].kept.split()
        assert bool(left) == bool(kept), table
        for row in left:
            assert {
                column: value for column, value in row.items() if column not in kept and value not in EMPTY
            } == {}


async def test_erased_chat_that_nats_brings_back_is_not_shown_and_is_purged_again(site, members):
    gone, other = members
    table = await gone.host("tavla")
    await gone.say(table, "Hoşça kal")
    subject = chat_subject(table, gone.id)
    async with site.bus() as bus, site.schema("lobby") as lobby:
        line = await read_last(bus, CHAT_STREAM, subject)
        await erase(gone)
        await eventually(
            lambda: lobby.rows("SELECT 1 FROM players WHERE id = %s AND erasure_finished", gone.id)
        )
        await bus.jetstream.publish(subject, line.data)
        assert await other.chat(table) == []

        await purge_again(lobby, bus)

        assert await read_last(bus, CHAT_STREAM, subject) is None
