"""The daily practice of okey and 101, joined to the bots service."""

from typing import Any

from kahvehane.contracts import PlayerRequest
from kahvehane.contracts.accounts import PLAYERS
from kahvehane.contracts.http import NOT_FOUND
from kahvehane.contracts.reviews import NO_REVIEW
from kahvehane.plugins.coach import Coach, ReviewJob
from kahvehane.plugins.practice import PracticeStore
from kahvehane.records.table import Record
from kahvehane.table.events import Event
from kahvehane_okey.api.practice import ANSWER, PRACTICE, OkeyAnswer, OkeyPractice, OkeyProblem
from kahvehane_okey.coach.mistakes import problems_of
from kahvehane_okey.rules.advice import Option, Review

MAX_KEPT = 200
"""Each holds all of its options, and a player's download holds them all."""


class OkeyCoach(Coach):
    """For both of okey's rulesets."""

    async def start(self) -> None:
        timezone = self.service.settings.timezone
        self._practice = PracticeStore(self.database, OkeyPractice, timezone, MAX_KEPT)
        await self.service.serve(PRACTICE, self._practice.today)
        await self.service.serve(ANSWER, self._answer)

    async def review_job(self, match: str) -> ReviewJob:
        raise NO_REVIEW("only okey that was played here is reviewed")

    async def reviewed(self, record: Record[Event], review: Review) -> None:
        people = [seat.player for seat in record.seats if not seat.computer]
        unerased = {each.id for each in await PLAYERS.ask(self.service.bus, people) if each.name}
        for number, seat in enumerate(record.seats):
            if seat.player in unerased:
                await self._practice.add(seat.player, problems_of(review, number))

    async def data_of(self, player: str) -> dict[str, Any]:
        return {"practice": await self._practice.all_of(player)}

    async def forget(self, player: str) -> None:
        await self._practice.forget(player)

    async def _answer(self, call: PlayerRequest[tuple[str, OkeyAnswer]]) -> Option:
        which, answer = call.body
        options = (await self._practice.problem(call.player, which, OkeyProblem)).mistake.advice.options
        if answer.option >= len(options):
            raise NOT_FOUND(f"this position has only {len(options)} options")
        chosen = options[answer.option]
        await self._practice.note_answer(call.player, which, chosen.is_right)
        return chosen
