"""The queue in front of the analysis board's engine."""

from collections.abc import Callable
from typing import Self, TypeVar

from kahvehane.contracts.computer import NO_COMPUTER
from kahvehane.messaging.refusals import BUSY
from kahvehane.runtime.workers import Workers
from kahvehane_tavla.api.analysis import Analysis, AnalysisRequest
from kahvehane_tavla.bot.analysis import analyse, require_fitting
from kahvehane_tavla.bot.evaluator import NoEngine, load_engine, warm_up

T = TypeVar("T")
MAX_WAITING = 30


class Analyst:
    """One worker process of its own, below the computer players in priority, so that no game waits for it."""

    def __init__(self, niceness: int) -> None:
        self._worker = Workers(1, niceness, prepare=warm_up)
        self._waiting = 0
        self._has_engine = False

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_error: object) -> None:
        self._worker.shut_down()

    async def analyse(self, request: AnalysisRequest) -> Analysis:
        if request.attempt:
            require_fitting(request.position, request.attempt)
        await self.require_engine()
        return await self._run(analyse, request.position, request.attempt)

    async def require_engine(self) -> None:
        if self._has_engine:
            return
        try:
            await self._run(load_engine)
        except NoEngine as fault:
            raise NO_COMPUTER(str(fault)) from None
        self._has_engine = True

    async def _run(self, job: Callable[..., T], *arguments: object) -> T:
        if self._waiting >= MAX_WAITING:
            raise BUSY(f"{MAX_WAITING} questions are waiting; send the same request again")
        self._waiting += 1
        try:
            return await self._worker.run(job, *arguments)
        finally:
            self._waiting -= 1
