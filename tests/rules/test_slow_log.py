"""What is logged as slow, and how much of it."""

import asyncio
import time

from structlog.testing import capture_logs

from kahvehane.telemetry.loop_stalls import LoopStalls
from kahvehane.telemetry.slow_log import BURST, SlowLog
from kahvehane.telemetry.stopwatch import Stopwatch, keep_breakdown, timed, untimed
from tests.support.waiting import eventually


async def test_a_line_has_its_own_parts_and_the_longest_of_a_calls_copies():
    with capture_logs() as lines:
        stopwatch = Stopwatch()
        with timed("referee.command"):
            stopwatch.note_call("referee.command", "_INBOX.gateway.1")
            await asyncio.sleep(0.02)
        SlowLog(threshold=0.01).note("slow move", stopwatch, outcome="accepted")
        keep_breakdown("_INBOX.gateway.1", {"append": 7, "dice": 2})
        keep_breakdown("_INBOX.gateway.1", {"append": 5})
        [line] = await eventually(lambda: lines)

    spent = line["spent_ms"]
    assert line["ms"] >= spent["referee.command"] >= 19
    assert (spent["referee.command/append"], spent["referee.command/dice"]) == (7, 2)


async def test_work_that_is_meant_to_be_slow_does_not_count():
    stopwatch = Stopwatch()
    with untimed(), timed("hashing"):
        await asyncio.sleep(0.05)

    assert stopwatch.stop() <= stopwatch.elapsed - 0.049
    assert "hashing" not in stopwatch.breakdown()


async def test_a_flood_is_counted_and_hides_no_other_kind():
    log = SlowLog(threshold=0)
    with capture_logs() as lines:
        for _ in range(BURST + 900):
            log.note("slow request", Stopwatch())
        log.note("slow move", Stopwatch())
        await eventually(lambda: lines and lines[-1]["event"] == "slow move")
        log.report_left_out()

    *requests, _move, rest = lines
    assert len(requests) == BURST
    assert (rest["event"], rest["of"], rest["count"]) == ("slow lines left out", "slow request", 900)


async def test_a_stall_of_the_loop_is_seen_before_its_timer_has_run():
    stalls = LoopStalls()
    reported = []
    watching = asyncio.create_task(stalls.keep_watching(reported.append))
    await asyncio.sleep(0)

    began = time.perf_counter()
    time.sleep(0.15)  # noqa: ASYNC251

    assert stalls.between(began, time.perf_counter()) >= 0.049
    assert (await eventually(lambda: reported))[0] >= 0.049
    watching.cancel()
