"""What the service does unasked: it keeps the time, opens and closes tables, and reveals the seed.

Every step can be repeated, so any replica may take it, and a new process simply takes them all again.
"""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

import structlog
from msgspec.structs import replace
from prometheus_client import Gauge

from kahvehane.config.settings import Settings
from kahvehane.contracts.dice import REVEAL_TOURNAMENT
from kahvehane.contracts.referee import Open, SeatRequest, referee_of
from kahvehane.contracts.tournaments import NOTE_TOURNAMENT
from kahvehane.log.commit import NewerFormat
from kahvehane.log.playtime import PlayTime, wall_time
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.news import announce
from kahvehane.messaging.outage import is_outage
from kahvehane.refusal import Refused
from kahvehane.table.ids import clock_of
from kahvehane.table.timing import milliseconds
from kahvehane.telemetry.metrics import registry_of
from kahvehane.tournament import decide
from kahvehane.tournament.decide import Events
from kahvehane.tournament.events import CheckInOpened, Revealed
from kahvehane.tournament.state import Match, Tournament
from kahvehane_tournaments.index import TournamentIndex
from kahvehane_tournaments.notes import note_of
from kahvehane_tournaments.repository import TournamentRepository

GRACE_SECONDS = 60
"""After an outage of this service, so long is left for checking in, if the check-in is that long."""
_OUTAGE_SECONDS = 10
_TABLES_AT_ONCE = 16

ACTIVE = Gauge(
    "kahvehane_tournaments_active",
    "Tournaments that are checking in or being played",
    registry=registry_of("tournaments"),
)

log = structlog.get_logger()


class Director:
    """Carries out what each active tournament's state calls for."""

    def __init__(
        self,
        bus: Bus,
        settings: Settings,
        playtime: PlayTime,
        repository: TournamentRepository,
        index: TournamentIndex,
    ) -> None:
        self._bus = bus
        self._playtime = playtime
        self._repository = repository
        self._index = index
        self._check_in = milliseconds(settings.tournament_check_in_seconds)
        self._grace = min(self._check_in, milliseconds(GRACE_SECONDS))
        self._grace_ends = 0.0
        self._last_look = -math.inf
        self._done: dict[str, set[object]] = {}
        self._room = asyncio.Semaphore(_TABLES_AT_ONCE)

    async def look_after_all(self) -> None:
        """One tournament's trouble, such as an outage of its game's referee, stops no other."""
        await self._index.catch_up()
        active = await self._index.active(until=wall_time() + self._check_in)
        if time.monotonic() > self._last_look + _OUTAGE_SECONDS:
            self._grace_ends = time.monotonic() + self._grace / 1000
        self._last_look = time.monotonic()
        ACTIVE.set(len(active))
        self._done = {each: self._done.get(each, set()) for each in active}
        outcomes = await asyncio.gather(*map(self._look_after, active), return_exceptions=True)
        for tournament_id, outcome in zip(active, outcomes, strict=True):
            if isinstance(outcome, Exception):
                report = log.warning if is_outage(outcome) or isinstance(outcome, NewerFormat) else log.error
                report("tournament will be looked at again", tournament=tournament_id, cause=repr(outcome))

    async def _look_after(self, tournament_id: str) -> None:
        tournament = (await self._repository.change(tournament_id, self._due)).tournament
        await self._once(tournament, tournament.phase, lambda: self._tell_entrants(tournament))
        unwanted = [
            match
            for match in tournament.matches.values()
            if (match.result.how == "awarded" if match.result else tournament.is_over)
        ]
        await asyncio.gather(*(self._call_off(tournament, match) for match in unwanted))
        if tournament.is_over:
            seed = await REVEAL_TOURNAMENT.ask(self._bus, tournament_id)
            await self._repository.change(tournament_id, lambda at: [] if at.seed else [Revealed(seed)])
        else:
            await asyncio.gather(*(self._keep_open(tournament, match) for match in tournament.unfinished))

    def _due(self, tournament: Tournament) -> Events:
        terms = tournament.terms
        until_start = terms.starts_at - wall_time()
        now = self._playtime.now(clock_of(0, terms.game)).time
        if tournament.phase == "entering" and terms.has_check_in:
            is_late = until_start < 0
            return (
                [CheckInOpened(now + (self._grace if is_late else until_start))]
                if until_start <= self._check_in
                else []
            )
        if tournament.phase == "entering":
            return decide.start_on_time(tournament) if until_start <= 0 else []
        if tournament.phase != "checking_in" or now < (tournament.deadline or 0):
            return []
        all_in = all(entrant.checked_in for entrant in tournament.entrants.values())
        return decide.start_on_time(tournament) if all_in or time.monotonic() > self._grace_ends else []

    async def _keep_open(self, tournament: Tournament, match: Match) -> None:
        terms = tournament.terms
        referee = referee_of(terms.game)
        table = tournament.table_of(match)
        players = tournament.seating(match)
        opening = Open(
            table,
            players[0],
            terms.options,
            invited=players,
            paired=True,
            friendly=terms.friendly,
            listed=terms.listed,
            tournament=tournament.id,
        )

        async def open_table() -> None:
            if terms.club:
                await NOTE_TOURNAMENT.ask(self._bus, replace(note_of(tournament), tables=[table]))
            await referee.open.ask(self._bus, opening)

        await self._once(tournament, table, open_table)
        for player in tournament.withdrawn.intersection(players):
            # Not once only: the table may not have begun, and a player can take their seat back.
            await referee.withdraw.ask(self._bus, SeatRequest(table, player))

    async def _call_off(self, tournament: Tournament, match: Match) -> None:
        table = tournament.table_of(match)

        async def call_off() -> None:
            with suppress(Refused):  # it never opened
                await referee_of(tournament.terms.game).call_off.ask(self._bus, table)

        await self._once(tournament, ("called off", table), call_off)

    async def _tell_entrants(self, tournament: Tournament) -> None:
        for player in tournament.entrants:
            await announce(self._bus, player, "community")

    async def _once(
        self, tournament: Tournament, name: object, step: Callable[[], Awaitable[object]]
    ) -> None:
        done = self._done.setdefault(tournament.id, set())
        if name not in done:
            async with self._room:
                await step()
            done.add(name)
