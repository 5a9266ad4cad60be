"""The operator's repeating tournaments. Each is created a day ahead, under an id that its date gives."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from functools import partial
from typing import Annotated
from zoneinfo import ZoneInfo

from msgspec import DecodeError, Meta, json

from kahvehane.config.settings import BadSetting, Settings
from kahvehane.contracts.tournaments import Plan
from kahvehane.messaging.bus import Bus
from kahvehane.refusal import Refused
from kahvehane.runtime.jobs import run_job
from kahvehane_tournaments.creating import create, first_event, id_for, name_of, terms_of
from kahvehane_tournaments.repository import TournamentRepository

AHEAD = timedelta(days=1)


class Repeating(Plan, frozen=True, kw_only=True):
    at: Annotated[str, Meta(pattern=r"^([01][0-9]|2[0-3]):[0-5][0-9]$")]
    days: tuple[Annotated[int, Meta(ge=1, le=7)], ...] = ()
    """Monday is 1. Without any, it is every day."""


def read_schedule(text: str) -> list[Repeating]:
    try:
        schedule = json.decode(text, type=list[Repeating])
        for plan in schedule:
            name_of(plan)
            terms_of(plan, None, 0, None, 1)
    except (DecodeError, Refused) as fault:
        raise BadSetting(f"the setting tournament_schedule is wrong: {fault}") from None
    return schedule


def starts_within_a_day(plan: Repeating, now: datetime) -> Iterator[datetime]:
    for day in (now.date(), now.date() + AHEAD):
        start = datetime.combine(day, time.fromisoformat(plan.at), now.tzinfo)
        if now < start <= now + AHEAD and (not plan.days or day.isoweekday() in plan.days):
            yield start


def due_within_a_day(schedule: list[Repeating], now: datetime) -> Iterator[tuple[str, Repeating, datetime]]:
    """Each with its id. Entries with the same name, game and start are told apart by their order."""
    earlier: Counter[str] = Counter()
    for plan in schedule:
        for start in starts_within_a_day(plan, now):
            key = f"{plan.name}|{plan.game}|{start.isoformat()}"
            yield id_for(f"{key}|{earlier[key]}" if earlier[key] else key), plan, start
            earlier[key] += 1


class Schedule:
    """Creates what the setting `tournament_schedule` asks for."""

    def __init__(self, bus: Bus, settings: Settings, repository: TournamentRepository) -> None:
        self._bus = bus
        self._repository = repository
        self._plans = read_schedule(settings.tournament_schedule)
        self._zone = ZoneInfo(settings.timezone)

    async def create_due(self) -> None:
        for tournament_id, plan, start in due_within_a_day(self._plans, datetime.now(self._zone)):
            await run_job(partial(self._create, tournament_id, plan, start))

    async def _create(self, tournament_id: str, plan: Repeating, start: datetime) -> None:
        event = await first_event(self._bus, tournament_id, plan, None, 1000 * int(start.timestamp()))
        await create(self._bus, self._repository, event, name_of(plan))
