"""A careless or hostile client, on a site of its own whose services may take little more memory."""

import asyncio
import json
import secrets
from contextlib import suppress

import aiohttp
import psutil
import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from msgspec import to_builtins
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from kahvehane.client import Cancel, Client, Ready, Refused, Return, Start
from kahvehane.table.commands import Contribute
from kahvehane_okey.rules import Discard, Draw, Finish, Show, Take
from kahvehane_tavla.rules import AnswerOffer, OfferResignation, ResignGame, ResignMatch
from tests.support.mangling import mangled
from tests.support.okey import seated
from tests.support.people import PASSWORD
from tests.support.playing import a_play, by_turn, match_between, play_turn, wire
from tests.support.pure_table import refused
from tests.support.site import Site
from tests.support.waiting import eventually

HEADROOM = 300 * 2**20
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
# The site's state moves on, so an example cannot be run again to shrink it.
once = {"phases": [Phase.generate], "suppress_health_check": list(HealthCheck)}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("hostile") / "data", proxy_hops=1, tavla_turn_seconds=600) as site:
        for name in ("gateway", "lobby", "tavla", "okey", "notify", "projections"):
            with suppress(AttributeError):  # only Linux can cap another process
                process = psutil.Process(site.pids()[name])
                process.rlimit(psutil.RLIMIT_DATA, (process.memory_info().data + HEADROOM,) * 2)
        yield site


@pytest.fixture(autouse=True)
def unharmed(site):
    processes = site.pids()
    yield
    assert site.pids() == processes
    assert [line for log in site.logs().values() for line in log.splitlines() if "Traceback" in line] == []


async def test_schemathesis_finds_no_server_error_and_no_answer_off_the_document(
    site, member, players, seats
):
    async with match_between(*players) as ended:
        await ended[0].send(ResignMatch())
        await ended[0].until(lambda: ended[0].table.seed)
    real = {
        "table": [seats[0].table.id, ended[0].table.id],
        "player": [players[0].id],
        "game": ["tavla", "okey"],
    }
    before, statuses = await site.history(seats[0].table.id), set()
    document = await asyncio.to_thread(schemathesis.openapi.from_url, f"{site.url}/api/openapi.json")

    def try_out(operation, token):
        cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode)

        @settings(max_examples=16, **once)  # fewer than would meet the rate limit
        @given(cases, st.randoms(use_true_random=False))
        def call(case, chance):
            for part in (
                case.path_parameters,
                case.body,
            ):  # invented ids would mostly get no further than 404
                for name in real.keys() & (part if isinstance(part, dict) else ()):
                    part[name] = chance.choice([part[name], *real[name], *real[name]])
            headers = {"Authorization": f"Bearer {token}", "X-Forwarded-For": secrets.token_hex(4)}
            statuses.add(case.call_and_validate(headers=headers, checks=CHECKS).status_code)

        call()

    for found in document.get_all_operations():
        await asyncio.to_thread(try_out, found.ok(), (await member()).token)

    assert statuses >= {200, 201, 400, 401, 403, 404, 409}
    assert await site.history(seats[0].table.id) == before
    await play_turn(seats)


@pytest.mark.parametrize("game", ["tavla", "okey"])
async def test_a_mangled_frame_is_answered_and_changes_a_game_only_if_it_is_accepted(site, guest, game):
    wanted, frames, codes = [Cancel(), Ready(1), Return(), Start(), Contribute("a" * 64)], [], set()
    people = [await guest() for _ in range(2 if game == "tavla" else 4)]

    async def new_table():
        """With new players, whose refusals count afresh; and commands that its mover might send."""
        people[:] = [await guest() for _ in people]
        if game == "tavla":
            async with match_between(*people) as seats:
                return seats[0].table, [
                    a_play(by_turn(seats)[0]),
                    ResignGame(2),
                    OfferResignation(1, 2),
                    AnswerOffer(1, 1, True),
                ]
        async with seated(people, await people[0].host("okey")) as seats:
            tile = seats[seats[0].table.turn.seat].game.rack[0]
            return seats[0].table, [
                Discard(tile, turn=1),
                Finish(tile, turn=1),
                Draw(turn=1),
                Take(turn=1),
                Show(1),
            ]

    table, own = await new_table()
    examples = [
        {"type": "command", "id": "a", "command": json.loads(json.dumps(to_builtins(each)))}
        for each in wanted + 3 * own
    ]
    async with wire(site, table.id, people[table.turn.seat]) as socket:
        unspoilt = [await socket.say(json.dumps(each | {"id": f"u{n}"})) for n, each in enumerate(examples)]
    assert {"stale", "already_contributed", None} <= {each.get("code") for each in unspoilt}
    assert all(each.get("code") != "malformed" for each in unspoilt)
    settings(max_examples=300, **once)(given(mangled(examples))(lambda frame: frames.append(frame)))()

    for first in range(0, len(frames), 18):
        table, _ = await new_table()
        version = len(await site.history(table.id))
        async with wire(site, table.id, people[table.turn.seat]) as socket:
            for frame in frames[first : first + 18]:
                answer = await socket.say(frame.decode(errors="replace"))
                codes.add(answer.get("code"))
                version = max(version, answer.get("version", 0))
        assert len(await site.history(table.id)) == version

    assert codes > {"malformed", "stale"}
    assert codes.isdisjoint({"internal", "unavailable", "rate_limited"})


async def test_a_body_and_a_frame_of_a_gigabyte_are_turned_away_unread(site, seats):
    async def gigabyte():
        for _ in range(1024):
            yield b" " * 2**20

    async with aiohttp.request(
        "POST", f"{site.url}/api/guests", data=b'{"name":"Can"}'.ljust(4096)
    ) as response:
        assert response.status == 201
    for body in (b'{"name":"Can"}'.ljust(4097), gigabyte()):
        async with aiohttp.request("POST", f"{site.url}/api/guests", data=body) as response:
            assert response.status == 413
    async with wire(site, seats[0].table.id) as socket:
        socket.socket._writer.transport.write(b"\x81\xff" + (2**30).to_bytes(8) + bytes(4 + 2**17))
        async for _ in socket.socket:
            pass
        assert socket.socket.close_code == aiohttp.WSCloseCode.MESSAGE_TOO_BIG
    await play_turn(seats)


async def test_closed_sockets_leave_the_gateway_no_garbage_to_collect(site, seats):
    collected = await site.metric("gateway", "python_gc_objects_collected_total")

    for _ in range(100):
        async with wire(site, seats[0].table.id):
            pass

    rounds = await site.metric("gateway", "python_gc_collections_total")
    await eventually(lambda: site.metric_above("gateway", "python_gc_collections_total", rounds + 1))
    assert await site.metric("gateway", "python_gc_objects_collected_total") - collected < 1000


async def test_each_length_is_allowed_to_its_limit_and_refused_beyond(guest, member, players, seats):
    one, table = await member(), seats[0].table.id
    for attempt, limit, code in [
        (guest, 24, "name_too_long"),
        (lambda text: players[0].say(table, text), 200, "text_too_long"),
        (lambda text: one.request("POST", "/api/me/tokens", {"label": text}), 200, "text_too_long"),
        (
            lambda text: one.request("POST", "/api/reports", {"player": players[0].id, "reason": text}),
            200,
            "text_too_long",
        ),
    ]:
        await attempt("ş" * limit)
        for length in (limit + 1, 1900):
            with refused(code):
                await attempt("ş" * length)
    with refused("password_too_short"):
        await players[0].register("Yedi", "x" * 7)
    await players[0].register("Sekiz", "x" * 8)
    await players[1].register("Uzun", PASSWORD.ljust(3900, "x"))


@pytest.mark.parametrize(
    ("request_for", "limit", "code"),
    [
        (lambda other: ("POST", "/api/tables", {"id": other, "game": "tavla"}), 5, "too_many_tables"),
        (lambda other: ("POST", "/api/me/tokens", {"label": other}), 10, "too_many_tokens"),
        (lambda other: ("POST", "/api/reports", {"player": other, "reason": "hile"}), 20, "too_many_reports"),
        (lambda other: ("PUT", f"/api/me/blocks/{other}"), 500, "too_many_blocks"),
    ],
    ids=["tables", "tokens", "reports", "blocks"],
)
async def test_each_count_holds_when_far_more_are_asked_for_at_once(site, member, request_for, limit, code):
    one = await member()
    async with Client(site.url) as door:
        others = [
            each.id for each in await asyncio.gather(*(door.enter("Misafir") for _ in range(limit + 60)))
        ]
    at_once = asyncio.Semaphore(4)

    async def ask_about(other):
        async with at_once:
            await one.request(*request_for(other))

    await asyncio.gather(*map(ask_about, others[: limit - 2]))

    answers = await asyncio.gather(
        *(one.request(*request_for(each)) for each in others[limit - 2 :]), return_exceptions=True
    )

    refusals = [each.code for each in answers if isinstance(each, Refused)]
    assert (len(answers) - len(refusals), set(refusals) - {"rate_limited"}) == (2, {code})
