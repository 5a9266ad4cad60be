"""What every call between services can rely on: any size, and no work for an asker who has gone."""

import asyncio
import random
import secrets
from contextlib import asynccontextmanager

import pytest
from psycopg.types.json import Jsonb

from kahvehane.messaging import large_messages
from kahvehane.messaging.bus import Unavailable
from kahvehane.messaging.calls import Call
from kahvehane.runtime.answering import answer
from tests.support.pure_table import refused
from tests.support.waiting import eventually


@asynccontextmanager
async def served(site, handler, **options):
    call = Call(f"trial.{secrets.token_hex(4)}", str, str, **options)
    answering = {}
    async with site.bus() as bus:

        def receive(message):
            if message.reply not in answering:
                answering[message.reply] = asyncio.create_task(answer(call, bus, message, handler))

        await bus.connection.listen(call.subject, receive)
        yield call
        await asyncio.gather(*answering.values())


def text_of(size):
    return random.Random(size).randbytes(size // 2 + 1).hex()[:size]


@pytest.mark.parametrize("size", [2**20 - 13, 2**20 - 12, 5 * large_messages.PIECE_BYTES - 13, 7_000_000])
async def test_a_question_and_an_answer_larger_than_a_message_arrive_whole(site, size):
    async def reverse(question):
        return question[::-1]

    async with served(site, reverse) as call, site.bus() as bus:
        assert await call.ask(bus, text_of(size), 30) == text_of(size)[::-1]


async def test_large_answers_that_are_sent_together_are_not_mixed_up(site):
    async def make(size):
        return text_of(int(size))

    sizes = range(1_500_000, 1_500_006)
    async with served(site, make) as call, site.bus() as bus:
        answers = await asyncio.gather(*(call.ask(bus, str(size), 30) for size in sizes))

    assert answers == [text_of(size) for size in sizes]


async def test_a_download_larger_than_a_message_passes_between_services_with_their_own_permissions(
    site, guest
):
    player = await guest()
    problem = {"id": "large", "padding": text_of(1_500_000)}
    async with site.schema("tavla") as coach:
        statement = (
            "INSERT INTO problems (player, id, problem, loss, due) VALUES (%s, 'large', %s, 1, 'today')"
        )
        await coach.rows(statement, player.id, Jsonb(problem))

        [kept] = (await player.request("GET", "/api/me/data"))["coaching"]["tavla"]["practice"]

        await coach.rows("DELETE FROM problems WHERE player = %s", player.id)
    assert kept["padding"] == problem["padding"]


async def test_an_answer_past_the_limit_is_refused_with_the_cause(site):
    async def too_much(_question):
        return "x" * large_messages.MAX_BYTES

    async with served(site, too_much) as call, site.bus() as bus:
        with refused("answer_too_large"):
            await call.ask(bus, "", 30)


async def test_answers_that_nobody_fetches_hold_a_bounded_amount_of_memory():
    kept = large_messages.LargeMessages()
    largest = bytes(large_messages.MAX_BYTES)
    for _ in range(large_messages.MAX_KEPT_BYTES // large_messages.MAX_BYTES):
        kept.keep(largest, "_INBOX.trial")

    with refused("busy"):
        kept.keep(largest, "_INBOX.trial")


async def test_pieces_are_fetched_only_from_an_inbox(site):
    async with site.bus() as bus:
        with refused("malformed"):
            await bus.whole(b"@trial.other 2000000")


class EndlessWork:
    def __init__(self):
        self.began = asyncio.Event()
        self.may_end = asyncio.Event()
        self.was_cancelled = False

    async def __call__(self, question):
        self.began.set()
        try:
            await self.may_end.wait()
        except asyncio.CancelledError:
            self.was_cancelled = True
            raise
        return question


@pytest.mark.parametrize("how", ["times out", "is cancelled", "dies"])
async def test_work_ends_when_its_asker(site, how):
    work = EndlessWork()
    async with served(site, work, cancellable=True) as call, site.bus() as bus:
        asking = asyncio.create_task(call.ask(bus, "", 2 if how == "times out" else 600))
        await work.began.wait()
        if how == "times out":
            with pytest.raises(Unavailable):
                await asking
        elif how == "dies":
            await bus.connection.close()
        else:
            asking.cancel()

        await eventually(lambda: work.was_cancelled)
        asking.cancel()


async def test_work_goes_on_while_its_asker_waits(site):
    work = EndlessWork()
    checks = []
    async with served(site, work, cancellable=True) as call, site.bus() as bus:
        await bus.connection.listen("_INBOX.test.>", lambda message: checks.append(message.reply))
        asking = asyncio.create_task(call.ask(bus, "still here", 30))
        await eventually(lambda: len(list(filter(None, checks))) >= 4)
        work.may_end.set()

        assert await asking == "still here"
