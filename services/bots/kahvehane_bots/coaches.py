"""The installed games' coaches, taken together."""

from typing import Any

from kahvehane.config import installed
from kahvehane.contracts import Nothing
from kahvehane.plugins.coach import Coach, ReviewJob, Reviews, coaches
from kahvehane.records.table import Record
from kahvehane.runtime.database import database_of
from kahvehane.runtime.service import Service
from kahvehane.table.events import Event


class Coaches:
    """Passes each call on to the coaches that it concerns."""

    def __init__(self) -> None:
        self._by_name: dict[str, Coach] = {}

    async def start(self, service: Service, reviews: Reviews) -> None:
        for name, kind in coaches().items():
            self._by_name[name] = kind(service, await database_of(service, schema=name), reviews)
            await self._by_name[name].start()

    async def review_job(self, subject: str) -> ReviewJob:
        name, _, match = subject.partition(":")
        return await self._by_name[name].review_job(match)

    async def reviewed(self, record: Record[Event], review: Any) -> None:
        for name, coach in self._by_name.items():
            if record.game in installed.games_refereed_by(name):
                await coach.reviewed(record, review)

    async def data_of(self, player: str) -> dict[str, Any]:
        return {name: await coach.data_of(player) for name, coach in self._by_name.items()}

    async def forget(self, player: str) -> Nothing:
        for coach in self._by_name.values():
            await coach.forget(player)
        return Nothing()
