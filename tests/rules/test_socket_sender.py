import asyncio
import json

import pytest
from msgspec import Raw

from kahvehane.api.frames import Accepted, Rejected, View
from kahvehane.log.commit import FORMAT, Commit
from kahvehane.log.receipts import Cause
from kahvehane_gateway.sockets import command_batcher
from kahvehane_gateway.sockets.command_batcher import CommandBatcher
from kahvehane_gateway.sockets.sender import EncodedCommit, SocketSender, framed
from tests.support.pure_table import PureTable


def commit(version, cause=None, reseats=False):
    return EncodedCommit(Commit(FORMAT, "table", version, 0, 0, (), None, cause=cause, reseats=reseats))


async def waiting_for_an_answer(command_id):
    """A sender at version 1 and seat 0, with what it writes from now on and when it stops the wait."""
    sender = SocketSender(None, None)

    async def view():
        return View(1, 0, PureTable().table, Raw(b"{}"))

    await sender.show(view)
    done = []
    sender.send = done.append
    sender.unanswered = command_id
    sender.on_accepted = lambda: done.append("stop waiting")
    return sender, done


async def test_a_commit_and_its_acceptance_leave_in_one_write():
    sender, done = await waiting_for_an_answer("mine")
    mine = commit(2, Cause(0, "mine"))

    sender.hear(mine)
    sender.answer(Accepted("mine", 2))  # as a referee of the first release does

    assert done == ["stop waiting", mine.frame_for(0) + framed(Accepted("mine", 2))]


@pytest.mark.parametrize("why", ["a gap", "new seats", "a view on its way"])
async def test_a_commit_that_is_not_forwarded_still_accepts_its_command(why):
    sender, done = await waiting_for_an_answer("mine")
    version = 3 if why == "a gap" else 2
    if why == "a view on its way":
        sender.resynchronise()

    sender.hear(commit(version, Cause(0, "mine"), reseats=why == "new seats"))

    assert done == ["stop waiting", framed(Accepted("mine", version))]
    assert sender.wants_view.is_set()


@pytest.mark.parametrize("cause", [None, Cause(1, "mine"), Cause(0, "from another tab")])
async def test_no_other_commit_accepts_a_command(cause):
    sender, done = await waiting_for_an_answer("mine")
    other = commit(2, cause)

    sender.hear(other)

    assert (done, sender.unanswered) == ([other.frame_for(0)], "mine")


async def test_a_view_asked_for_during_another_is_not_overtaken_by_a_commit():
    sender, sent = SocketSender(None, None), []
    sender.send = lambda frame: sent.append(json.loads(frame[frame.index(b'{"') :]))

    async def as_a_spectator():
        sender.resynchronise()
        return View(1, None, PureTable().table, Raw(b"{}"))

    async def seated():
        sender.hear(commit(2))
        sender.hear(commit(3))
        return View(2, 1, PureTable().table, Raw(b"{}"))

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


async def test_a_full_batch_waits_no_longer(monkeypatch):
    monkeypatch.setattr(command_batcher, "MAX_DELAY", 3600)
    batcher = CommandBatcher()

    async def command(n):
        async with batcher:
            return n

    async with batcher, asyncio.timeout(30):
        assert await asyncio.gather(*map(command, range(command_batcher.MAX_BATCH_SIZE))) == list(
            range(command_batcher.MAX_BATCH_SIZE)
        )
