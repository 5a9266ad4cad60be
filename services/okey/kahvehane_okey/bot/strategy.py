"""A turn takes milliseconds of plain Python, so a thread is enough to keep it off the event loop."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import Any

from msgspec import json

from kahvehane.api.frames import View
from kahvehane.plugins.bot import Reviewer, Strategy, require_hint_allowed
from kahvehane.table.commands import Command
from kahvehane_okey.bot import advice, turn
from kahvehane_okey.bot.decisions import turns_in
from kahvehane_okey.bot.judging import Decision, Scale, review_of
from kahvehane_okey.bot.yuzbir import advice as yuzbir_advice
from kahvehane_okey.bot.yuzbir import turn as yuzbir_turn
from kahvehane_okey.rules.advice import Advice, ReviewedDecision
from kahvehane_okey.rules.sight import Sight
from kahvehane_okey.rules.yuzbir.state import Sight101

ReviewOfTurn = Callable[[Sequence[Decision]], list[ReviewedDecision]]


def _review_each(review: ReviewOfTurn, turns: list[list[Decision]]) -> list[list[ReviewedDecision]]:
    return list(map(review, turns))


def _reviewer(review: ReviewOfTurn, scale: Scale) -> Reviewer:
    return Reviewer(
        turns_in, partial(_review_each, review), lambda _record, turns: review_of([*chain(*turns)], scale)
    )


class OkeyStrategy(Strategy):
    """The okey computer."""

    choose = staticmethod(turn.next_command)
    advise: Callable[[Any], Advice] = staticmethod(advice.advise)
    sight_type: Any = Sight
    reviewer = _reviewer(advice.review_decisions, advice.SCALE)

    async def start(self) -> None:
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._hints = ThreadPoolExecutor(max_workers=1)  # so that no turn waits in line behind them

    async def stop(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        self._hints.shutdown(cancel_futures=True)

    async def next_command(self, view: View) -> Command:
        return await asyncio.wrap_future(self._thread.submit(self.choose, view))

    async def hint(self, view: View) -> Advice:
        require_hint_allowed(view)
        sight = json.decode(view.game, type=self.sight_type)
        return await asyncio.wrap_future(self._hints.submit(self.advise, sight))


class YuzbirStrategy(OkeyStrategy):
    """The computer for 101."""

    choose = staticmethod(yuzbir_turn.next_command)
    advise = staticmethod(yuzbir_advice.advise)
    sight_type = Sight101
    reviewer = _reviewer(yuzbir_advice.review_decisions, yuzbir_advice.SCALE)
