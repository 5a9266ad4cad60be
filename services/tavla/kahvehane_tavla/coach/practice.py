"""Tavla's daily practice, whose answers the engine judges."""

from kahvehane.contracts import PlayerRequest
from kahvehane.plugins.practice import PracticeStore
from kahvehane.refusal import Refused
from kahvehane.runtime.database import Database
from kahvehane_tavla.api.analysis import Analysis, AnalysisRequest, Attempt
from kahvehane_tavla.api.practice import Practice, Problem
from kahvehane_tavla.bot.cube import is_answer
from kahvehane_tavla.coach.analyst import Analyst


class TavlaPractice(PracticeStore[Practice]):
    def __init__(self, database: Database, analyst: Analyst, timezone: str) -> None:
        super().__init__(database, Practice, timezone)
        self._analyst = analyst

    async def answer(self, call: PlayerRequest[tuple[str, Attempt]]) -> Analysis:
        which, attempt = call.body
        problem = await self.problem(call.player, which, Problem)
        if attempt.cube and problem.played.cube and is_answer(attempt.cube) != is_answer(problem.played.cube):
            raise Refused("not_your_turn", "that is the other player's decision")
        analysis = await self._analyst.analyse(AnalysisRequest(problem.position, attempt))
        assert analysis.attempt
        await self.note_answer(call.player, which, analysis.attempt.right)
        return analysis
