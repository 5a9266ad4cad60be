"""The queue in front of the tavla engine. The longer it is, the less deep each search."""

import asyncio
import time
from collections.abc import Callable
from typing import TypeVar

import structlog
from prometheus_client import Counter

from kahvehane.api.frames import View
from kahvehane.config import installed
from kahvehane.contracts.computer import NO_COMPUTER
from kahvehane.messaging.bus import Unavailable
from kahvehane.plugins.bot import Reviewer, Strategy, require_hint_allowed
from kahvehane.records.table import Record
from kahvehane.runtime.workers import Workers
from kahvehane.table.commands import Command
from kahvehane.table.events import Event
from kahvehane.telemetry.metrics import registry_of
from kahvehane_tavla.bot import turn
from kahvehane_tavla.bot.evaluator import Depth, NoEngine, load_engine, warm_up
from kahvehane_tavla.bot.review_summary import review_of
from kahvehane_tavla.bot.review_turns import CubeTurn, Turn, review_turns, turns_of
from kahvehane_tavla.rules.advice import Hint, Review, ReviewedTurn

T = TypeVar("T")
_FULL_DEPTH_WITHIN = 0.4
_ANY_DEPTH_WITHIN = 1.2
_CRASHED = "the engine bgsage crashed as it was loaded; on x86-64 it needs a processor with AVX2 and FMA"

SEARCHES = Counter(
    "kahvehane_bot_searches_total",
    "Tavla questions, by the depth that load allowed",
    ["depth"],
    registry=registry_of("bots"),
)

log = structlog.get_logger()


def depth_after(waited: float) -> Depth:
    return 3 if waited < _FULL_DEPTH_WITHIN else 2 if waited < _ANY_DEPTH_WITHIN else 1


def _turns_in(record: Record[Event]) -> list[Turn | CubeTurn]:
    return list(turns_of(installed.game(record.game).start(record.setup), record.events()))


def _summarize(record: Record[Event], turns: list[ReviewedTurn]) -> Review:
    assert record.outcome
    start = installed.game(record.game).start(record.setup)
    return review_of(turns, record.outcome, start.length, start.starter)


class TavlaStrategy(Strategy):
    """The tavla computer."""

    reviewer = Reviewer(_turns_in, review_turns, _summarize, prepare_worker=warm_up)

    async def start(self) -> None:
        # People's moves come before the computer's thought, and that before any review.
        self._workers = Workers(self.settings.bot_workers, niceness=5, prepare=warm_up)
        self._free = asyncio.Semaphore(self._workers.count)
        self._engine_check: asyncio.Task[str | None] | None = None

    async def stop(self) -> None:
        self._workers.shut_down()

    async def require_available(self) -> None:
        self._engine_check = self._engine_check or asyncio.create_task(self._try_engine())
        if why_away := await asyncio.shield(self._engine_check):
            raise NO_COMPUTER(why_away)

    async def next_command(self, view: View) -> Command:
        return await self._think(turn.next_command, view)

    async def hint(self, view: View) -> Hint:
        require_hint_allowed(view)
        return await self._think(turn.hint, view)

    async def _think(self, job: Callable[[View, Depth], T], view: View) -> T:
        await self.require_available()
        asked = time.monotonic()
        async with self._free:
            depth = depth_after(time.monotonic() - asked)
            SEARCHES.labels(depth).inc()
            return await self._workers.run(job, view, depth)

    async def _try_engine(self) -> str | None:
        """Why it cannot be used, if it cannot. The process ends at once, since the front page asks too."""
        try:
            async with Workers(1, niceness=0) as worker:
                await worker.run(load_engine)
        except (NoEngine, Unavailable) as fault:
            why = str(fault) if isinstance(fault, NoEngine) else _CRASHED
            log.error("the tavla computer is away", cause=why)
            return why
        return None
