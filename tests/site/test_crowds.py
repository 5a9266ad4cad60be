"""Past a limit the answer is a refusal that changed nothing, and nobody else's game notices."""

import asyncio
import json
import os
import signal
from collections import Counter
from contextlib import AsyncExitStack, suppress

import aiohttp
import pytest

from kahvehane.client import Cancel, Client, Refused
from kahvehane.config.settings import Settings
from kahvehane_bots.coaches import Coaches
from kahvehane_bots.reviews import ReviewQueue, ReviewWorkers
from kahvehane_gateway.limits.policy import REFUSALS_IN_A_BURST
from kahvehane_tavla.bot.strategy import TavlaStrategy
from kahvehane_tavla.rules import TAVLA, ResignMatch
from tests.support.offline_table import FAR_AHEAD, OfflineTable
from tests.support.people import PASSWORD, page
from tests.support.planting import store
from tests.support.playing import a_play, by_turn, match_between, play_out, play_turn, wire
from tests.support.pure_table import refused
from tests.support.site import Site
from tests.support.waiting import eventually

LIMITS = {"max_player_sockets": 4, "max_spectators": 5, "max_unplayed_tables": 30, "idle_seconds": 2}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(
        tmp_path_factory.mktemp("crowded") / "data", separate=True, bot_pace_seconds=0, **LIMITS
    ) as site:
        yield site


@pytest.fixture(autouse=True)
def no_error_is_logged(site):
    yield
    assert [line for log in site.logs().values() for line in log.splitlines() if '"error"' in line] == []


@pytest.fixture
async def http(site):
    async with aiohttp.ClientSession(site.url, connector=aiohttp.TCPConnector(limit=0)) as session:
        yield session


async def code_of(request):
    async with request as response:
        return response.headers.get("Kahvehane-Refusal", "done")


async def calls(site, service, call):
    async with aiohttp.request("GET", site.addresses["metrics"][service] + "/metrics") as response:
        lines = (await response.text()).splitlines()
    return sum(
        float(line.split()[-1]) for line in lines if line.startswith(f'kahvehane_calls_total{{call="{call}')
    )


async def sent_raw(site, data, hang_up=False):
    """What the gateway says before it closes the connection."""
    reader, writer = await asyncio.open_connection("127.0.0.1", site.port)
    writer.write(data)
    if hang_up:
        writer.write_eof()
    try:
        with suppress(ConnectionResetError):
            return await asyncio.wait_for(reader.read(), 25)
        return b""
    finally:
        writer.close()


async def test_a_hundred_people_register_at_once_and_each_gets_a_recovery_code(site):
    async def register(n):
        async with Client(site.url) as client:
            return (
                await client.register(f"Kalabalık {chr(97 + n // 10)}{chr(97 + n % 10)}x{n}", PASSWORD)
            ).recovery_code

    codes = await asyncio.gather(*map(register, range(100)))

    assert len(set(codes) - {None}) == 100


async def test_no_password_is_hashed_for_somebody_who_gave_up_in_the_queue(site, http):
    def registration(n):
        return http.post("/api/accounts", json={"name": f"Sabırsız {'ab' * n}", "password": PASSWORD})

    os.kill(lobby := site.pids()["lobby"], signal.SIGSTOP)
    try:
        for n in range(8):
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(code_of(registration(n)), 0.2)
        await code_of(http.get("/static/common/icon.svg"))  # by now the gateway has seen them go
    finally:
        os.kill(lobby, signal.SIGCONT)

    assert Counter([await code_of(registration(n)) for n in range(8)])["done"] >= 6


async def test_right_passwords_at_once_are_no_wrong_guesses(http, member):
    credentials = {"name": (await member()).name, "password": PASSWORD}

    answers = await asyncio.gather(
        *(code_of(http.post("/api/sessions", json=credentials)) for _ in range(60))
    )

    assert set(answers) == {"done"}


async def test_a_flood_of_joins_reaches_no_referee_and_refuses_no_legal_move(
    site, http, guest, players, seats
):
    mover, _ = by_turn(seats)
    headers = {"Authorization": f"Bearer {players[mover.seat].token}"}
    async with match_between(await guest(), await guest()) as full:
        join = f"/api/tables/{full[0].table.id}/seat"
    before = await calls(site, "tavla", "referee.tavla.sit")

    answers = Counter(await asyncio.gather(*(code_of(http.post(join, headers=headers)) for _ in range(600))))

    assert answers.keys() == {"table_full", "rate_limited"}
    assert answers["table_full"] <= await calls(site, "tavla", "referee.tavla.sit") - before < 100
    async with wire(site, mover.table.id, players[mover.seat]) as socket:
        assert (await socket.order(a_play(mover)))["type"] == "accepted"


async def test_a_legal_move_is_accepted_in_the_midst_of_its_players_refusals(site, players, seats):
    mover, _ = by_turn(seats)
    frames = [{"type": "command", "id": "no", "command": {"type": "cancel"}}] * (3 * REFUSALS_IN_A_BURST)
    async with wire(site, mover.table.id, players[mover.seat]) as socket:
        answers = [await socket.say(json.dumps(frame)) for frame in frames]

        assert "rate_limited" in [answer["code"] for answer in answers]
        assert (await socket.order(a_play(mover)))["type"] == "accepted"


async def test_the_lobby_answers_its_probe_while_requests_hold_every_connection(site, guest):
    people = [await guest() for _ in range(6)]
    async with site.schema("lobby") as lobby, lobby.transaction() as transaction:
        await transaction.rows("SELECT FROM players FOR UPDATE")
        renaming = asyncio.gather(*(each.rename("Bekleyen") for each in people))

        async def pool_is_used_up():
            [(waiting,)] = await lobby.rows("SELECT count(*) FROM pg_locks WHERE NOT granted")
            return waiting >= 4

        await eventually(pool_is_used_up)
        async with site.bus() as bus:
            assert b"answer" in await bus.request("probe.lobby", b"{}", max_wait=4)
    await renaming


async def test_readers_of_a_long_chat_cost_nats_one_request_each(site, http, seats):
    table = seats[0].table.id
    async with site.bus() as bus:
        for n in range(40):
            line = {"id": f"l{n}", "table": table, "player": "p", "at": 0, "text": str(n), "phrase": None}
            await bus.jetstream.publish(f"chat.{table}.p", json.dumps(line).encode())
        gets = await bus.connection.subscribe("$JS.API.STREAM.MSG.GET.CHAT")
        await bus.connection.flush()

        async def lines():
            async with http.get(f"/api/tables/{table}/chat") as response:
                answer = await response.json()
            return answer.get("code") != "busy" and len(answer["lines"])

        assert set(await asyncio.gather(*(eventually(lines) for _ in range(300)))) == {40}
        assert 300 <= gets.pending_msgs < 2 * 300


async def test_a_guest_may_open_only_so_many_tables_that_are_not_played_out(site, guest):
    host = await guest()
    async with host.connect(await host.host("tavla", {"length": 1}, against="easy"), TAVLA) as seat:
        await play_out([seat])
    async with site.schema("lobby") as lobby:
        played = "SELECT 1 FROM table_requests JOIN table_states USING (table_id) WHERE host = %s"
        await eventually(lambda: lobby.rows(f"{played} AND is_played_out", host.id))
    async with host.connect(await host.host("tavla"), TAVLA) as seat:
        await seat.send(Cancel())
    async with site.schema("lobby") as lobby:
        count = """SELECT 1 FROM table_requests LEFT JOIN table_states USING (table_id)
                   WHERE host = %s HAVING bool_and(is_waiting IS false)"""
        await eventually(lambda: lobby.rows(count, host.id))

    answers = await asyncio.gather(
        *(host.host("tavla", against="easy") for _ in range(40)), return_exceptions=True
    )

    refusals = [each.code for each in answers if isinstance(each, Refused)]
    assert refusals == ["too_many_new_tables"] * (40 - 29)


async def test_sockets_are_limited_but_a_player_always_reaches_their_own_table(site, guest, players, seats):
    table = seats[0].table.id
    host = await guest()
    own = await host.host("tavla")
    async with AsyncExitStack() as sockets:
        for _ in range(4):
            await sockets.enter_async_context(wire(site, table, host))
        with refused("too_many_sockets"):
            await sockets.enter_async_context(host.connect(table, TAVLA))
        await sockets.enter_async_context(wire(site, own, host))

        await sockets.enter_async_context(wire(site, table))
        with refused("too_many_spectators"):
            await sockets.enter_async_context((await guest()).connect(table, TAVLA))
        assert "Seyredecek yer kalmadı" in await page(site, f"/t/{table}")
        await sockets.enter_async_context(wire(site, table, players[0]))
        await play_turn(seats)

    async def has_room_again():
        return "Seyredecek yer kalmadı" not in await page(site, f"/t/{table}", host)

    await eventually(has_room_again)


async def test_a_connection_that_stops_halfway_is_closed_and_a_quiet_socket_is_not(site, seats):
    post = b"POST /api/guests HTTP/1.1\r\nHost: x\r\nContent-Length: 50\r\n\r\n{"
    halves = [b"", b"GET / HTTP/1.1\r\nHo", post, post.replace(b"POST /api/guests", b"GET /readyz")]
    async with wire(site, seats[0].table.id) as socket:
        said = await asyncio.gather(*(sent_raw(site, half) for half in halves))

        assert [each[9:12] for each in said[:3]] == [b"", b"", b"408"]
        await play_turn(seats)
        await socket.next("commit")


async def test_broken_http_is_no_error_of_the_sites(site, seats):
    def request(path=b"/", header=b"X: y", method=b"GET"):
        return b"%s %s HTTP/1.1\r\nHost: x\r\nConnection: close\r\n%s\r\n\r\n" % (method, path, header)

    table = seats[0].table.id.encode()
    paths = [b"/", b"/t/", b"/p/", b"/?challenge=", b"/account?back=", b"/language/en?back=/", b"/static/"]
    paths += [
        b"/api/players/",
        b"/api/boards/",
        b"/api/boards/okey?week=",
        b"/api/tables/%s/chat?after=" % table,
    ]
    names = [b"Cookie: kahvehane_session=", b"Cookie: ", b"Authorization: Bearer ", b"Origin: ", b"Host: "]
    names += [b"X-Forwarded-For: ", b"Accept-Encoding: ", b"Idempotency-Key: ", b"Content-Length: "]
    odd = [request(path + byte) for path in paths for byte in (b"\xff", "ş".encode(), b"%ff", b"%ed%a0%80")]
    odd += [request(b"/api/guests", name + b"\xff", method) for name in names for method in (b"GET", b"POST")]
    odd += [request(header=name + b"\xff") for name in names]
    odd += [
        request(b"http://[/"),
        request(b"//[/"),
        request(b"*"),
        request(b"/" + b"a" * 9000),
        b"\x16\x03\x01\r\n\r\n",
    ]
    odd += [request(b"/api/guests", b"Transfer-Encoding: chunked", b"POST") + b"zz\r\n"]
    cut_short = request(b"/api/guests", b"Content-Length: 50", b"POST") + b"{"

    answers = await asyncio.gather(
        sent_raw(site, cut_short, hang_up=True), *(sent_raw(site, each) for each in odd)
    )

    assert [sent for sent, answer in zip(odd, answers[1:], strict=True) if answer[9:10] == b"5"] == []


async def test_a_proxys_basic_authorization_is_not_ours(http, guest):
    basic = {"Authorization": "Basic c3RhZ2luZzpzZWNyZXQ="}
    cookie = {"Cookie": f"kahvehane_session={(await guest()).token}"}

    assert await code_of(http.get("/", headers=basic)) == "done"
    assert await code_of(http.get("/", headers=basic | {"Cookie": "kahvehane_session=forgotten"})) == "done"
    assert await code_of(http.get("/api/me", headers=basic | cookie)) == "done"
    assert await code_of(http.get("/", headers={"Authorization": "Bearer forged"} | cookie)) == "no_session"


async def test_a_rematch_costs_the_same_however_many_were_declined(site, players, seats):
    await seats[0].send(ResignMatch())
    first = seats[0].table.id
    costs = []
    for _ in range(8):
        before = await calls(site, "tavla", "referee.tavla.open")
        offered = await players[0].rematch(first)
        costs.append(await calls(site, "tavla", "referee.tavla.open") - before)
        assert (await players[1].view(first)).table.rematch.table == offered
        await players[1].decline(offered)

    assert costs == [1] + [2] * 7


async def test_the_review_of_a_very_long_match_holds_up_no_other(site, players):
    people = [each.id for each in players]
    long = await store(site, OfflineTable(TAVLA, 1, people, FAR_AHEAD, length=5).play().revealed())
    short = OfflineTable(TAVLA, 2, people, FAR_AHEAD).play(turns=10)
    short.send(0, ResignMatch())
    short = await store(site, short.revealed())
    settings = Settings(bot_workers=1, review_niceness=0)
    strategies = {"tavla": TavlaStrategy(settings)}
    workers = ReviewWorkers(settings, strategies)
    async with site.bus() as bus, site.fresh_schema("bots") as reviews, workers:
        queue = ReviewQueue(reviews, bus, strategies, Coaches(), workers)
        await reviews.rows("INSERT INTO reviews (table_id, turns) VALUES (%s, 5000)", long)
        await reviews.rows("INSERT INTO reviews (table_id, turns) VALUES (%s, 10)", short)
        assert (await queue.ask(short)).ahead == 0
        reviewing = asyncio.create_task(queue.keep_reviewing())
        try:
            ready = await eventually(
                lambda: reviews.rows("SELECT table_id FROM reviews WHERE body IS NOT NULL"), 90
            )
        finally:
            reviewing.cancel()

    assert ready == [(short,)]
