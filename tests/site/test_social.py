import asyncio
import json

import aiohttp

from tests.support.people import PASSWORD, page
from tests.support.playing import match_between, play_turn, wire
from tests.support.pure_table import refused
from tests.support.site import kahvehane


async def heard(client, table):
    return [line.text or line.phrase for line in await client.chat(table)]


async def moderate(site, *arguments):
    done = await asyncio.to_thread(kahvehane, "moderate", *arguments, "--data", site.data, text=True)
    return done.stdout + done.stderr


async def test_players_talk_spectators_listen_and_a_repeat_is_said_once(site, players, seats, guest):
    table, spectator = seats[0].table.id, await guest()
    async with wire(site, table) as socket:
        for _ in range(2):
            await players[0].request("POST", f"/api/tables/{table}/chat", {"id": "a", "phrase": "good_game"})
        await socket.next("said")
    line = await players[1].say(table, "<b>sana da</b>")

    assert await heard(spectator, table) == ["good_game", "<b>sana da</b>"]
    assert await spectator.chat(table, after=line.number) == []
    with refused("not_seated"):
        await spectator.say(table, "beşi oyna")
    assert not any(
        b"sana da" in bytes(each.event) for commit in await site.history(table) for each in commit.events
    )


async def test_chatter_is_limited_and_holds_up_no_move(players, seats):
    table = seats[0].table.id

    answers = await asyncio.gather(*(players[0].say(table, "hey") for _ in range(12)), return_exceptions=True)

    assert {getattr(each, "code", "said") for each in answers} == {"said", "rate_limited"}
    await play_turn(seats)
    await play_turn(seats)


async def test_a_blocked_player_is_not_heard_seated_or_let_challenge(members):
    calm, rude = members
    async with match_between(calm, rude) as seats:
        table = seats[0].table.id
    await rude.say(table, "acemi")

    await calm.request("PUT", f"/api/me/blocks/{rude.id}")

    assert (await heard(calm, table), await heard(rude, table)) == ([], ["acemi"])
    for attempt in (
        rude.host("tavla", challenge=calm.name),
        rude.join(await calm.host("tavla", listed=True)),
    ):
        with refused("blocked"):
            await attempt
    await calm.request("DELETE", f"/api/me/blocks/{rude.id}")
    assert await heard(calm, table) == ["acemi"]


async def test_an_operator_reads_a_report_mutes_bans_and_pardons(site, members):
    calm, rude = members
    async with match_between(calm, rude) as seats:
        table = seats[0].table.id
    await rude.say(table, "acemi")
    await calm.request("POST", "/api/reports", {"player": rude.id, "table": table, "reason": "kaba"})
    await calm.request("POST", "/api/reports", {"player": rude.id, "table": table, "reason": "hâlâ"})

    assert f"{rude.name} ({rude.id}), reported by {calm.name}" in await moderate(site, "reports")
    report = json.loads((await moderate(site, "reports", "--json")).splitlines()[-1])
    assert (report["reason"], report["lines"]) == ("kaba / hâlâ", ["acemi"])

    assert "is muted for 2 days" in await moderate(
        site, "mute", rude.name, "--days", 2, "--report", report["number"]
    )
    with refused("muted"):
        await rude.say(table, "yine acemi")
    assert rude.id not in await moderate(site, "reports")

    async with wire(site, table, rude) as socket:
        await moderate(site, "ban", rude.id)
        assert (await socket.next("refused"))["code"] == "banned"
        closing = await socket.socket.receive()
        assert (closing.type, closing.data) == (aiohttp.WSMsgType.CLOSE, aiohttp.WSCloseCode.POLICY_VIOLATION)
    assert "yasaklandı" in await page(site, "/", rude)
    assert (await rude.request("GET", "/api/me/data"))["account"]["name"] == rude.name
    token, rude.token = rude.token, None
    with refused("banned"):
        await rude.sign_in(rude.name, PASSWORD)

    await moderate(site, "pardon", rude.id)
    rude.token = token
    assert (await rude.say(table, "özür dilerim")).text == "özür dilerim"


async def test_moderating_nobody_or_no_site_gets_one_line(site, tmp_path):
    assert await moderate(site, "ban", "Hiç Kimse") == "Error: no_such_player: there is no such player\n"
    assert kahvehane("moderate", "reports", "--data", tmp_path, text=True).stderr.startswith("Error: no site")
