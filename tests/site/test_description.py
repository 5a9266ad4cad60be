"""The OpenAPI document and the sockets' schema, against what the site really says."""

import asyncio

import aiohttp
import pytest
import schemathesis
from jsonschema import Draft202012Validator
from msgspec import json

from kahvehane_tavla.rules import ResignMatch
from tests.support.okey import play_plainly, seated
from tests.support.playing import a_play, by_turn, wire


@pytest.fixture
async def frames(site, players):
    """A validator for one of the schema's kinds of frame."""
    schema = await players[0].request("GET", "/api/socket.schema.json")
    Draft202012Validator.check_schema(schema)
    return lambda kind: Draft202012Validator({"$ref": f"#/$defs/{kind}", "$defs": schema["$defs"]})


async def test_the_document_is_valid_and_says_which_routes_need_a_token(site, players, seats):
    document = await players[0].request("GET", "/api/openapi.json")
    schemathesis.openapi.from_dict(document).validate()
    operations = [
        (method, path, each) for path, at in document["paths"].items() for method, each in at.items()
    ]
    assert len({each["operationId"] for *_, each in operations}) == len(operations) > 40

    for method, path, operation in operations:
        if "requestBody" not in operation:
            url = site.url + path.format(
                season="0",
                table=seats[0].table.id,
                player=players[0].id,
                token="0",
                game="okey",
                club="0",
                room="0",
                id="0",
                tournament="a" * 20,
            )
            async with aiohttp.request(method, url) as response:
                assert (response.status == 401) == ({} not in operation["security"]), (method, path)


async def test_every_frame_of_a_tavla_table_matches_the_schema(site, players, seats, frames):
    mover, _ = by_turn(seats)
    play = {"type": "command", "id": "a", "command": json.decode(json.encode(a_play(mover)))}
    async with wire(site, mover.table.id, players[mover.seat]) as socket:
        for command in (play["command"], play["command"], ResignMatch()):
            await socket.order(command)
        await players[0].say(mover.table.id, "Eline sağlık")
        await socket.next("said")
        await players[0].request("PUT", "/api/me/avatar", {"avatar": "cat"})
        await socket.next("player")

    assert {each["type"] for each in socket.frames} == {
        "time",
        "view",
        "commit",
        "accepted",
        "refused",
        "said",
        "player",
    }
    for frame in socket.frames:
        frames("ServerFrame").validate(frame)
    assert frames("ClientFrame").is_valid(play)
    assert not frames("ClientFrame").is_valid(play | {"command": {"type": "play", "turn": 1}})
    assert not frames("ServerFrame").is_valid({"type": "commit", "version": 1, "time": 0, "events": [{}]})


async def test_and_of_an_okey_table(site, guest, frames):
    people = [await guest() for _ in range(4)]
    table = await people[0].host("okey")
    async with wire(site, table, people[0]) as socket, seated(people, table) as seats:
        playing = asyncio.gather(*map(play_plainly, seats))
        while not any(each["type"] == "ended" for each in (await socket.next("commit"))["events"]):
            pass
        await playing

    validator = frames("ServerFrame")
    for frame in [
        *socket.frames[:25],
        *socket.frames[-5:],
        await people[0].request("GET", f"/api/tables/{table}"),
    ]:
        validator.validate(frame)
