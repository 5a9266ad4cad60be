import asyncio
import json
from types import SimpleNamespace

import pytest
from msgspec import Raw

from kahvehane.api.frames import Rejected, View
from kahvehane_gateway.sockets import command_batcher
from kahvehane_gateway.sockets.command_batcher import CommandBatcher
from kahvehane_gateway.sockets.sender import EncodedCommit, SocketSender, framed


def commit(version):
    return EncodedCommit(SimpleNamespace(version=version, time=0, events=[], reseats=False, cause=None))


async def test_a_view_asked_for_during_another_is_not_overtaken_by_a_commit():
    sender, sent = SocketSender(None, None), []
    sender.send = lambda frame: sent.append(json.loads(frame[2:]))

    async def as_a_spectator():
        sender.resynchronise()
        return View(1, None, Raw(b"{}"), Raw(b"{}"))

    async def seated():
        sender.hear(commit(2))
        sender.hear(commit(3))
        return View(2, 1, Raw(b"{}"), Raw(b"{}"))

    await sender.show(as_a_spectator)
    assert sender.wants_view.is_set()
    await sender.show(seated)

    assert [(each["type"], each["version"]) for each in sent] == [("view", 1), ("view", 2), ("commit", 3)]


@pytest.mark.parametrize(
    ("size", "header"),
    [(125, "817d"), (126, "817e007e"), (65_535, "817effff"), (65_536, "817f0000000000010000")],
)
def test_a_frames_length_is_written_in_each_of_its_three_forms(size, header):
    padding = size - len(framed(Rejected(None, "", ""))[2:])

    frame = framed(Rejected(None, "", "x" * padding))

    assert frame[:-size].hex() == header


async def test_a_lone_command_leaves_at_once_and_those_behind_it_together():
    batcher, left = CommandBatcher(), []

    async def command(n):
        async with batcher:
            left.append(n)

    async with batcher:
        behind = [asyncio.create_task(command(n)) for n in range(3)]
        await asyncio.sleep(0)
        assert left == []
        behind.pop(1).cancel()
    await asyncio.gather(*behind)
    asyncio.create_task(command("alone"))  # noqa: RUF006
    await asyncio.sleep(0)

    assert left == [0, 2, "alone"]


async def test_a_full_convoy_waits_no_longer(monkeypatch):
    monkeypatch.setattr(command_batcher, "MAX_DELAY", 3600)
    batcher = CommandBatcher()

    async def command(n):
        async with batcher:
            return n

    async with batcher, asyncio.timeout(30):
        assert await asyncio.gather(*map(command, range(command_batcher.MAX_BATCH_SIZE))) == list(
            range(command_batcher.MAX_BATCH_SIZE)
        )
