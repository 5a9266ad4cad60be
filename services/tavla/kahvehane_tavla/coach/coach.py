"""The coach's parts, joined to the bots service."""

from datetime import UTC, datetime
from typing import Any

from kahvehane.contracts import PlayerRequest
from kahvehane.contracts.accounts import PLAYERS
from kahvehane.plugins.coach import Coach, ReviewJob
from kahvehane.records.table import Record
from kahvehane.table.events import Event
from kahvehane_tavla.api import calls
from kahvehane_tavla.api.practice import ImportedSeat, Practice
from kahvehane_tavla.coach.analyst import Analyst
from kahvehane_tavla.coach.error_rates import ErrorRates, computer_at
from kahvehane_tavla.coach.file_reader import FileReader
from kahvehane_tavla.coach.imports import ImportStore
from kahvehane_tavla.coach.mistakes import errors_by_phase, problems_of
from kahvehane_tavla.coach.practice import TavlaPractice
from kahvehane_tavla.rules.advice import Review


class TavlaCoach(Coach):
    """For both of tavla's rulesets."""

    async def start(self) -> None:
        service = self.service
        analyst = await service.use(Analyst(niceness=service.settings.review_niceness // 2))
        self._imports = ImportStore(self.database, self.reviews, analyst, await service.use(FileReader()))
        self._practice = TavlaPractice(self.database, analyst, service.settings.timezone)
        self._rates = ErrorRates(self.database, service.settings.timezone)
        await service.serve(calls.ANALYSE, analyst.analyse)
        await service.serve(calls.ADD_IMPORT, self._imports.add)
        await service.serve(calls.IMPORTS, self._imports.of_player)
        await service.serve(calls.IMPORT, self._imports.one)
        await service.serve(calls.IMPORTED_MATCH, self._imports.body)
        await service.serve(calls.SHARE_IMPORT, self._imports.share)
        await service.serve(calls.DELETE_IMPORT, self._imports.delete)
        await service.serve(calls.REVIEW_IMPORT, self._imports.ask_for_review)
        await service.serve(calls.PRACTICE, self._practice.today)
        await service.serve(calls.PRACTISE_IMPORT, self._practise_import)
        await service.serve(calls.ANSWER, self._practice.answer)
        await service.serve(calls.ERROR_HISTORY, self._rates.history)
        await service.serve(calls.SITE_ERRORS, self._rates.of_site)

    async def review_job(self, match: str) -> ReviewJob:
        return await self._imports.review_job(match)

    async def reviewed(self, record: Record[Event], review: Review) -> None:
        people = [seat.player for seat in record.seats if not seat.computer]
        unerased = {each.id for each in await PLAYERS.ask(self.service.bus, people) if each.name}
        ended_at = datetime.fromtimestamp(record.commits[-1].at / 1000, UTC)
        length = record.setup.options["length"]
        for seat, player in enumerate(each.player for each in record.seats):
            errors = errors_by_phase(review.turns, seat)
            if record.seats[seat].computer and record.setup.level:
                await self._rates.add(computer_at(record.setup.level), record.table, ended_at, errors)
            elif player in unerased:
                await self._practice.add(player, problems_of(review.turns, seat, length))
                await self._rates.add(player, record.table, ended_at, errors)

    async def data_of(self, player: str) -> dict[str, Any]:
        return {
            "imports": (await self._imports.of_player(player)).imports,
            "practice": await self._practice.all_of(player),
            "error_rates": await self._rates.all_of(player),
        }

    async def forget(self, player: str) -> None:
        await self._imports.forget(player)
        await self._practice.forget(player)
        await self._rates.forget(player)

    async def _practise_import(self, call: PlayerRequest[ImportedSeat]) -> Practice:
        found = await self._imports.one(calls.ImportQuery(call.body.match, call.player))
        review = await self.reviews.finished(calls.subject_of(found.id), Review)
        problems = problems_of(review.turns, call.body.seat, found.length, with_slips=True)
        await self._practice.add(call.player, problems)
        return await self._practice.today(call.player)
