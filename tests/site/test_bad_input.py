import asyncio
import json
import socket as sockets
from contextlib import suppress

import aiohttp
import pytest

from kahvehane.contracts import MAX_FRAME_BYTES
from kahvehane_gateway.limits.policy import REFUSALS_IN_A_BURST as BURST
from kahvehane_tavla.rules import TAVLA, ResignMatch
from tests.support.playing import a_play, by_turn, play_turn, wire
from tests.support.pure_table import refused
from tests.support.waiting import eventually

NO_TABLE = "0-tavla-live-" + "a" * 20


def command(body):
    return f'{{"type":"command","id":"x","command":{body}}}'


BAD_FRAMES = [
    ("", "malformed", "truncated"),
    ("tavla", "malformed", "malformed"),
    ("[]", "malformed", "object"),
    ('{"type":"command","command":{}}', "malformed", "id"),
    ('{"type":"command","id":"a\\n","command":{}}', "malformed", "id"),
    (command('{"type":"double"}'), "malformed", "double"),
    (command('{"type":"tick"}'), "malformed", "tick"),
    (command('{"type":"play","moves":[]}'), "malformed", "turn"),
    (command('{"type":"play","turn":1,"moves":[[13,"5"]]}'), "malformed", "moves"),
    (command('{"type":"resign_match","seat":1}'), "malformed", "seat"),
    (command('{"type":"contribute","contribution":"%s\\n"}' % ("a" * 64)), "malformed", "contribution"),
    (command('{"type":"play","turn":1,"moves":[[1000000000000000000000000,0]]}'), "no_such_die", "0"),
    (command('{"type":"play","turn":1,"moves":[]}'), "die_wasted", "every die"),
    (command('{"type":"play","turn":0,"moves":[]}'), "stale", "turn 0"),
    (command("[" * 7 + "]" * 7), "malformed", "object"),
    (command("[" * 8 + "]" * 8), "too_deep", "8"),
    (command('"[[[[[[[[[["'), "malformed", "object"),
    ("{}".ljust(MAX_FRAME_BYTES), "malformed", "type"),
    ("{}".ljust(MAX_FRAME_BYTES + 1), "too_large", "4096"),
]


async def test_a_bad_frame_is_refused_with_its_cause_and_changes_nothing(site, players, seats):
    mover, _ = by_turn(seats)
    before = await site.history(mover.table.id)
    async with wire(site, mover.table.id, players[mover.seat]) as socket:
        for frame, code, cause in BAD_FRAMES:
            answer = await socket.say(frame)
            assert (answer["code"], cause in answer["detail"]) == (code, True), (frame, answer)
        assert len(await site.history(mover.table.id)) == len(before)

        assert (await socket.order(a_play(mover)))["type"] == "accepted"


async def test_a_binary_frame_is_refused_and_a_huge_one_closes_the_socket(site, seats):
    async with wire(site, seats[0].table.id) as socket:
        await socket.socket.send_bytes(b"\xff")
        assert (await socket.next("refused"))["code"] == "malformed"

        await socket.socket.send_str("x" * 70_000)
        async for _ in socket.socket:
            pass
        assert socket.socket.close_code == aiohttp.WSCloseCode.MESSAGE_TOO_BIG


async def test_only_a_seats_holder_can_act_for_it(site, guest, players, seats):
    mover, other = by_turn(seats)
    for who, code in [
        (None, "not_seated"),
        (await guest(), "not_seated"),
        (players[other.seat], "not_your_turn"),
    ]:
        async with wire(site, mover.table.id, who) as socket:
            assert (await socket.order(a_play(mover)))["code"] == code

    assert await site.events(mover.table.id, "played") == []


async def test_a_command_after_the_end_is_told_so(seats):
    mover, other = by_turn(seats)
    play = a_play(mover)
    await other.send(ResignMatch())

    with refused("table_ended"):
        await mover.send(play)


@pytest.mark.parametrize("chatter", ["{", '{"type":"sync"}', command('{"type":"ready","round":9}')])
async def test_chatter_meets_the_rate_limit_and_play_goes_on(site, players, seats, chatter):
    mover, _ = by_turn(seats)
    async with wire(site, mover.table.id, players[mover.seat]) as socket:
        for _ in range(10 * BURST):
            await socket.socket.send_str(chatter)
        while (await socket.next("refused"))["code"] != "rate_limited":
            pass

    await play_turn(seats)
    assert len(await site.events(mover.table.id, "played")) == 1


async def test_refused_requests_meet_the_rate_limit_too(guest):
    client = await guest()

    refusals = await asyncio.gather(
        *(client.join(NO_TABLE) for _ in range(2 * BURST)), return_exceptions=True
    )
    for _ in range(2 * BURST):
        refusals += await asyncio.gather(client.join(NO_TABLE), return_exceptions=True)

    assert {each.code for each in refusals} == {"no_such_table", "rate_limited"}


async def test_a_client_that_stops_reading_is_dropped_while_others_play(site, seats):
    dropped = await site.metric("gateway", "kahvehane_sockets_dropped_total")
    deaf = sockets.socket()
    deaf.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 2048)
    deaf.setblocking(False)
    loop = asyncio.get_running_loop()
    handshake = (
        f"GET /api/tables/{seats[0].table.id}/socket HTTP/1.1\r\nHost: here\r\nUpgrade: websocket\r\n"
        "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
    )
    with deaf:
        await loop.sock_connect(deaf, ("127.0.0.1", site.port))
        await loop.sock_sendall(deaf, handshake.encode())
        assert b" 101 " in await loop.sock_recv(deaf, 20)
        for _ in range(25):  # each of these frames earns a refusal, which it never reads
            with suppress(ConnectionError):
                await loop.sock_sendall(deaf, b"\x81\x81\0\0\0\0{" * 400)
            await play_turn(seats)

        async def is_dropped():
            return await site.metric("gateway", "kahvehane_sockets_dropped_total") == dropped + 1

        await eventually(is_dropped)


async def test_another_sites_page_can_neither_listen_nor_act(site, players, seats):
    evil = {"Origin": "https://evil.example", "Cookie": f"kahvehane_session={players[0].token}"}
    with pytest.raises(aiohttp.WSServerHandshakeError) as caught:
        async with wire(site, seats[0].table.id, **evil):
            pass
    assert caught.value.status == 403
    async with aiohttp.request("PUT", f"{site.url}/api/me", json={"name": "x"}, headers=evil) as response:
        assert (response.status, (await response.json())["code"]) == (403, "bad_origin")

    async with wire(site, seats[0].table.id, **evil | {"Origin": site.url}) as socket:
        assert socket.frames[-1]["seat"] == 0


@pytest.mark.parametrize(
    ("request_line", "body", "status", "code"),
    [
        ("POST /api/guests", b"\xff", 400, "malformed"),
        ("POST /api/guests", b'{"name":"\xff"}', 400, "malformed"),
        ("POST /api/guests", b'{"name":"\\ud800"}', 400, "malformed"),
        ("POST /api/guests", b"[" * 4000, 400, "too_deep"),
        ("POST /api/guests", b" " * 100_000, 413, "too_large"),
        ("POST /api/tables", b'{"id":"a","game":"tavla","options":{"length":1e999}}', 400, "malformed"),
        ("GET /api/me/tables?offset=-1", None, 400, "malformed"),
        ("GET /api/players/%00", None, 404, "no_such_player"),
        ("GET /api/tables/table.%3E", None, 404, "no_such_table"),
        (f"GET /api/tables/{NO_TABLE}", None, 404, "no_such_table"),
        (f"GET /api/tables/9{NO_TABLE}/record", None, 404, "no_such_table"),
        (f"POST /api/tables/{NO_TABLE.replace('tavla', 'dama')}/seat", None, 404, "no_such_table"),
        (f"GET /api/tables/{NO_TABLE}/socket", None, 400, "malformed"),
        ("DELETE /api/me", None, 405, "bad_method"),
        ("GET /api/nothing", None, 404, "not_found"),
    ],
    ids=lambda value: str(value)[:40],
)
async def test_a_bad_request_is_refused_with_its_cause(site, guest, request_line, body, status, code):
    method, path = request_line.split()
    headers = {"Authorization": f"Bearer {(await guest()).token}"}
    async with aiohttp.request(method, site.url + path, data=body, headers=headers) as response:
        assert (response.status, json.loads(await response.read())["code"]) == (status, code)


async def test_the_client_raises_refusals_of_its_token_and_its_table(guest):
    client = await guest()
    with refused("no_such_table"):
        async with client.connect(NO_TABLE, TAVLA):
            pass
    with refused("no_such_game"):
        async with client.connect(await client.host("okey"), TAVLA):
            pass
    client.token = "forged"
    with refused("no_session"):
        await client.host("tavla")


async def test_switching_language_leads_back_only_to_this_site(site):
    for back, expected in [("/help", "/help"), ("//evil.example", "/"), ("/%0d%0aX:y", "/")]:
        async with aiohttp.request(
            "GET", f"{site.url}/language/en?back={back}", allow_redirects=False
        ) as response:
            assert response.headers["Location"] == expected


async def test_a_compressed_body_is_not_inflated(site):
    request = aiohttp.request(
        "POST", f"{site.url}/api/guests", data=b"xx", headers={"Content-Encoding": "gzip"}
    )
    async with request as response:
        assert (response.status, (await response.json())["code"]) == (400, "malformed")


async def test_the_scheme_may_be_in_lower_case_and_a_wrong_method_is_told_the_right_ones(site, guest):
    headers = {"Authorization": f"bearer {(await guest()).token}"}
    async with aiohttp.ClientSession(site.url, headers=headers) as http:
        read, deleted = await http.get("/api/me"), await http.delete("/api/me")

    assert (read.status, deleted.status, "PUT" in deleted.headers["Allow"]) == (200, 405, True)
