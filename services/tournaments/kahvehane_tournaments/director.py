"""What the service does unasked, after each commit and whenever the clock service wakes a tournament.

Every step can be repeated, so any replica may take it. One that fails is taken again at the next tick.
"""

import asyncio
import math
import time
from functools import partial

import structlog

from kahvehane.config.settings import Settings
from kahvehane.contracts import Nothing
from kahvehane.contracts.clock import SET_WAKEUP, TOURNAMENT_TICK, TournamentWakeup
from kahvehane.contracts.dice import REVEAL_TOURNAMENT
from kahvehane.log.playtime import PlayTime, wall_time
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.outage import is_outage
from kahvehane.refusal import Refused
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database
from kahvehane.runtime.jobs import run_for_each
from kahvehane.table.ids import clock_of
from kahvehane.table.timing import milliseconds
from kahvehane.tournament import decide, league
from kahvehane.tournament.decide import Events
from kahvehane.tournament.events import CheckInOpened, DeadlinePassed, Revealed, Started
from kahvehane.tournament.state import Tournament
from kahvehane_tournaments.repository import DamagedLog, Loaded, TournamentRepository
from kahvehane_tournaments.results import withdraw_no_shows
from kahvehane_tournaments.seeding import Seeding
from kahvehane_tournaments.tables import TournamentTables, waits_for_a_leaver

GRACE_SECONDS = 60
"""After an outage of this service, so long is left for checking in, if the check-in is that long."""
FOLLOW_EVERY = 5
_OUTAGE_SECONDS = 2 * FOLLOW_EVERY + 5
_AT_ONCE = 8
_NOW = 0

log = structlog.get_logger()


class Director:
    """Carries out what a tournament's state calls for, and sets its next wake-up."""

    def __init__(
        self,
        bus: Bus,
        settings: Settings,
        playtime: PlayTime,
        database: Database,
        repository: TournamentRepository,
        seeding: Seeding,
    ) -> None:
        self._bus = bus
        self._playtime = playtime
        self._database = database
        self._repository = repository
        self._seeding = seeding
        self._tables = TournamentTables(bus)
        self._check_in = milliseconds(settings.tournament_check_in_seconds)
        self._grace = min(self._check_in, milliseconds(GRACE_SECONDS))
        self._grace_ends = 0.0
        self._last_run = -math.inf
        self._ticking: set[str] = set()

    async def catch_up(self) -> None:
        """The saved position stays before a tournament whose wake-up could not be set."""
        [position] = await self._database.column("SELECT sequence FROM director_position")
        changed, last = await self._repository.log.changed_after(position)
        self._note_that_it_runs()
        shares = [changed[n::_AT_ONCE] for n in range(_AT_ONCE)]
        none_failed = all(await asyncio.gather(*(run_for_each(self._direct, share) for share in shares)))
        if none_failed and last != position:
            statement = "UPDATE director_position SET sequence = %s WHERE sequence = %s"
            await self._database.rows(statement, last, position)

    @handles(TOURNAMENT_TICK)
    async def tick(self, tournament_id: str) -> Nothing:
        """Ticks come faster than a step that waits for an outage fails."""
        self._note_that_it_runs()
        if tournament_id not in self._ticking:
            self._ticking.add(tournament_id)
            try:
                await run_for_each(self._direct, [tournament_id])
            finally:
                self._ticking.discard(tournament_id)
        return Nothing()

    async def open_check_in_if_due(self, tournament_id: str) -> Loaded:
        return await self._repository.change(tournament_id, self._opening_of_check_in)

    def _note_that_it_runs(self) -> None:
        if time.monotonic() > self._last_run + _OUTAGE_SECONDS:
            self._grace_ends = time.monotonic() + self._grace / 1000
        self._last_run = time.monotonic()

    async def _direct(self, tournament_id: str) -> None:
        """One tournament's trouble, such as an outage of its game's referee, stops no other."""
        try:
            loaded = await self._repository.read(tournament_id)
        except (DamagedLog, Refused) as fault:
            log.error("tournament has stopped", tournament=tournament_id, cause=repr(fault))
            await SET_WAKEUP.ask(self._bus, TournamentWakeup(tournament_id, 0))
            return
        try:
            wakeup = self._wakeup_of(await self._take_steps(loaded))
        except Exception as fault:
            report = log.warning if is_outage(fault) else log.error
            report("tournament will be looked at again", tournament=tournament_id, cause=repr(fault))
            wakeup = TournamentWakeup(tournament_id, loaded.version, _NOW)
        await SET_WAKEUP.ask(self._bus, wakeup)

    async def _take_steps(self, loaded: Loaded) -> Loaded:
        """Returns the version that they were taken for. A commit of its own brings it back here."""
        tournament = loaded.tournament
        if tournament.seed:
            return loaded
        if due := self._due(tournament, ranked=[]):
            ranked = await self._seeding.ranked(tournament) if isinstance(due[0], Started) else []
            loaded = await self._repository.change(tournament.id, partial(self._due, ranked=ranked))
            tournament = loaded.tournament
            for match in tournament.in_round(due[0].round) if isinstance(due[0], DeadlinePassed) else ():
                await withdraw_no_shows(self._repository, tournament, match)
        await self._tables.bring_in_step(tournament)
        if tournament.is_over:
            seed = await REVEAL_TOURNAMENT.ask(self._bus, tournament.id)
            await self._repository.change(tournament.id, partial(_reveal, seed=seed))
        return loaded

    def _due(self, tournament: Tournament, ranked: list[str]) -> Events:
        terms = tournament.terms
        now = self._playtime.now(clock_of(0, terms.game)).time
        if tournament.phase == "entering" and terms.has_check_in:
            return self._opening_of_check_in(tournament)
        if tournament.phase == "entering":
            return decide.start_on_time(tournament, ranked) if terms.starts_at <= wall_time() else []
        if tournament.phase == "checking_in":
            all_in = all(entrant.checked_in for entrant in tournament.entrants.values())
            may_start = not terms.on_boards and (all_in or time.monotonic() > self._grace_ends)
            return (
                decide.start_on_time(tournament, ranked)
                if may_start and now >= (tournament.deadline or 0)
                else []
            )
        deadline = league.next_deadline(tournament)
        if deadline and now >= deadline.deadline:
            return league.close_round(tournament, deadline.round)
        return league.set_deadline(tournament, wall_time(), now)

    def _opening_of_check_in(self, tournament: Tournament) -> Events:
        terms = tournament.terms
        until_start = terms.starts_at - wall_time()
        if tournament.phase != "entering" or not terms.has_check_in or until_start > self._check_in:
            return []
        lasts = self._grace if until_start < 0 else until_start
        return [CheckInOpened(self._playtime.now(clock_of(0, terms.game)).time + lasts)]

    def _wakeup_of(self, loaded: Loaded) -> TournamentWakeup:
        tournament = loaded.tournament
        terms = tournament.terms
        wakeup = partial(TournamentWakeup, tournament.id, loaded.version)
        if tournament.phase == "entering":
            return wakeup(terms.starts_at - (self._check_in if terms.has_check_in else 0))
        if tournament.phase == "checking_in" and not terms.on_boards:
            return wakeup(tournament.deadline, clock_of(0, terms.game))
        if waits_for_a_leaver(tournament):
            return wakeup(_NOW)
        deadline = league.next_deadline(tournament)
        return wakeup(deadline.deadline, clock_of(0, terms.game)) if deadline else wakeup()


def _reveal(tournament: Tournament, seed: str) -> Events:
    """A correction may have opened it again meanwhile."""
    return [Revealed(seed)] if tournament.is_over and not tournament.seed else []
