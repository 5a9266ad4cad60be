"""Release 2's data folder and backup open whole, and all that was under way in them goes on."""

import asyncio
import json
from contextlib import AsyncExitStack, suppress
from copy import deepcopy

import pytest

from kahvehane.client import Client, Ready
from kahvehane.config import installed
from kahvehane.table.ids import TableId
from kahvehane_audit import verify
from kahvehane_audit.tournaments import verify_tournament
from kahvehane_lobby.accounts.names import skeleton_of
from tests.support.mat import reviewed_import
from tests.support.okey import play_plainly
from tests.support.people import rewards_of
from tests.support.playing import a_play
from tests.support.pure_table import refused
from tests.support.release import holds
from tests.support.release_2 import EXPECTED, KEYS, records, restore_backup, unpack_data_folder
from tests.support.requests import status_of
from tests.support.site import Site, kahvehane
from tests.support.tournaments import act, players_of, resign_to, until
from tests.support.waiting import eventually
from tests.support.yuzbir import play_as_orta

ACCOUNTS = EXPECTED["accounts"]
TOURNAMENTS = EXPECTED["tournaments"]
BANNED = "Hileci"
ERASED = "Giden"
RENAMED = "Kaba Şükrü"


def expected_answers(restored):
    answers = deepcopy(EXPECTED["answers"])
    to_ayse = answers["Ayşe"]
    to_ayse["/api/tavla/practice"] = {"kept": to_ayse["/api/tavla/practice"]["kept"]}  # the rest is by day
    if restored:  # each live table gets a commit, and the chat is numbered anew
        for path, answer in to_ayse.items():
            if path.removeprefix("/api/tables/") in EXPECTED["live"].values():
                answer["version"] += 1
            for line in answer["lines"] if path.endswith("/chat") else ():
                del line["number"]
    return answers


def without_moderators_notices(inbox, told):
    """Format 2 kept those apart. Each must have come into the inbox, as read as it was."""
    moved = {(each["subject"], each["read"]) for each in inbox["notices"] if not each["table"]}
    if told and not moved >= {(str(act["number"]), act["seen"]) for act in told["acts"]}:
        return {"unread": None, "notices": []}
    notices = [each for each in inbox["notices"] if each["table"]]
    return {"unread": inbox["unread"] - sum(not is_read for _, is_read in moved), "notices": notices}


async def check_answers(people, answers):
    """After a restore the lists are filled again from the log, which takes a moment."""
    different = None

    async def all_hold():
        nonlocal different
        found = {}
        for name, paths in answers.items():
            for path, expected in paths.items():
                answer = await people[name].request("GET", path)
                if path == "/api/me/inbox":
                    answer = without_moderators_notices(answer, paths.get("/api/me/moderation"))
                if not holds(answer, expected):
                    found[name, path] = answer
        different = found
        return not different

    for table in (EXPECTED["archived"] | EXPECTED["ended"]).values():
        await rewards_of(people["Ayşe"], table)
    with suppress(TimeoutError):
        await eventually(all_hold)
    assert different == {(name, path): answers[name][path] for name, path in different}


async def check_stored_records(ayse):
    for which, stored in records().items():
        is_tournament = which in TOURNAMENTS.values()
        assert await (ayse.tournament_record if is_tournament else ayse.record)(which) == stored


async def check_accounts(site):
    async with Client(site.url) as visitor:
        for name in ACCOUNTS.keys() - {BANNED, ERASED}:
            assert (await visitor.sign_in(name, ACCOUNTS[name]["password"])).id == ACCOUNTS[name]["id"], name
        with refused("banned"):
            await visitor.sign_in(BANNED, ACCOUNTS[BANNED]["password"])
        with refused("wrong_password"):
            await visitor.sign_in(ERASED, ACCOUNTS[ERASED]["password"])
        recovery = {"name": "Çan", "recovery_code": ACCOUNTS["Çan"]["recovery_code"], "new_password": "y" * 8}
        assert (await visitor.request("POST", "/api/recovery", recovery))["player"]["name"] == "Çan"


async def check_look_alikes(site, people):
    """Those of release 2 keep their names, have today's skeletons, and get no more company."""
    async with site.schema("lobby") as store:
        stored = await store.rows("SELECT name, skeleton FROM players WHERE password_hash IS NOT NULL")
    assert dict(stored) == {name: skeleton_of(name) for name, _ in stored}
    assert (await people["Ay\u0219e"].rename("AY\u0218E")).name == "AY\u0218E"
    await people["Doğan"].rename("Şahin")
    for name in ("Doğan", "\u0218ahin"):  # the first looks like Doǧan, who is still there
        with refused("name_taken"):
            await people["Zeynep"].rename(name)


async def check_sanctions_and_invitation(people):
    with refused("muted"):
        await people["Geveze"].say(EXPECTED["ended"]["tavla with rude chat"], "Yine ben")
    with refused("name_reserved"):
        await people[RENAMED].rename(RENAMED)
    members = f"/api/clubs/{EXPECTED['clubs']['invitation']}/members"
    joined = await people["Doğan"].request("POST", members, {"invitation": EXPECTED["club_invitation"]})
    assert joined["my_role"] == "member"


async def check_privacy(site, people):
    """What its invitation club had is private now, and its tournaments' words are in the lobby."""
    tournament = TOURNAMENTS["finished, of an invitation club"]
    view = await until(people["Ayşe"], tournament, lambda view: view.terms.name)
    tables = [view.matches[0].table, EXPECTED["ended"]["tavla of a club"]]
    addresses = [f"/api/tournaments/{tournament}", *(f"/api/tables/{table}/record" for table in tables)]
    assert [await status_of(site, None, each) for each in addresses] == [401] * 3


async def play_tavla(seat):
    def is_resting():
        return seat.table.phase == "resting" and seat.seat not in seat.table.ready

    def has_turn():
        return seat.table.turn and seat.table.turn.seat == seat.seat

    while not seat.table.outcome:
        await seat.until(lambda: seat.table.outcome or is_resting() or has_turn())
        if is_resting():
            await seat.send(Ready(seat.table.round))
        elif has_turn():
            await seat.send(a_play(seat))


async def take_seat(client, table):
    game = installed.game(TableId.parse(table).game)
    async with client.connect(table, game) as seat:
        await {"okey": play_plainly, "yuzbir": play_as_orta}.get(game.name, play_tavla)(seat)
        await seat.until(lambda: seat.table.seed)


async def play_to_the_end(people, name):
    table = EXPECTED["live"][name]
    if "waiting" in name:
        await people["Can"].join(table)
    if "challenge" in name:
        await people["Ayşe"].join(table)
    by_id = {client.id: client for client in people.values()}
    host = people["Elif" if name == "tavla waiting, listed" else "Ayşe"]
    seated = [by_id[seat.player] for seat in (await host.view(table)).table.seats]
    await asyncio.gather(*(take_seat(client, table) for client in seated))
    assert verify(await seated[0].record(table), KEYS).fault is None
    await rewards_of(seated[0], table)


async def finish_by_resigning(people, tournament):
    by_id = {client.id: client for client in people.values()}
    played = set(EXPECTED["live"].values())

    def unplayed(view):
        return [match for match in view.matches if not match.result and match.table not in played]

    while not (view := await until(people["Ayşe"], tournament, lambda at: at.seed or unplayed(at))).seed:
        for match in unplayed(view):
            await resign_to(*map(by_id.get, players_of(view, match)), match.table)
            played.add(match.table)
    assert view.phase == "finished"


async def end_tournaments(people):
    for phase in ("entering", "checking_in"):
        await act(people["Elif"], TOURNAMENTS[phase], "start")
    for phase in ("entering", "checking_in", "playing"):
        await finish_by_resigning(people, TOURNAMENTS[phase])
    of_club = TOURNAMENTS["entering, of an invitation club"]
    await people["Can"].enter_tournament(of_club)
    await act(people["Mehmet"], of_club, "cancellation")
    await until(people["Ayşe"], of_club, lambda view: view.seed)


async def verified_results(ayse, tournament):
    """How many of its results were played at a table, all of which agree with that table's record."""
    record, *others = [each async for each in ayse.tournament_records(tournament)]
    tables = {json.loads(each)["table"]: each for each in others}
    played, checked, *_ = verify_tournament(record, KEYS, tables)
    assert played == checked
    return checked


@pytest.mark.parametrize("opened", [unpack_data_folder, restore_backup])
async def test_what_it_stored_opens_whole_and_its_tables_and_tournaments_play_on(tmp_path, opened):
    await opened(data := tmp_path / "data")
    async with AsyncExitStack() as stack:
        site = stack.enter_context(Site(data, bot_pace_seconds=0))
        people = {}
        for name, account in ACCOUNTS.items():
            people[name] = await stack.enter_async_context(Client(site.url, account["token"]))
            people[name].id = account["id"]
        ayse = people["Ayşe"]

        await check_answers(people, expected_answers(restored=opened is restore_backup))
        await check_stored_records(ayse)
        await check_privacy(site, people)
        await check_accounts(site)
        await check_look_alikes(site, people)
        await check_sanctions_and_invitation(people)

        await asyncio.gather(*(play_to_the_end(people, name) for name in EXPECTED["live"]))
        await end_tournaments(people)

        assert {name: await verified_results(ayse, each) for name, each in TOURNAMENTS.items()} == {
            "entering": 3,
            "entering, of an invitation club": 0,
            "checking_in": 3,
            "playing": 3,
            "finished": 4,
            "finished, of an invitation club": 6,
            "cancelled": 0,
        }
        await eventually(lambda: site.caught_up("projections"))  # a player in a live match gets no review
        assert holds(await reviewed_import(ayse, EXPECTED["imports"]["private"]), EXPECTED["import_review"])
        assert kahvehane("audit", "--data", data, text=True).stdout.endswith("Findings: none.\n")
