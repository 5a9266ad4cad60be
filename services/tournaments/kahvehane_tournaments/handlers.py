"""The requests of players. Each passes one decision to the repository."""

from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress

from msgspec import UNSET

from kahvehane.contracts import Nothing, PlayerRequest, real_boards, tournaments
from kahvehane.contracts.real_boards import ReportedScore
from kahvehane.contracts.tournaments import (
    Entry,
    NewTournament,
    Request,
    SummaryQuery,
    TournamentSummary,
    TournamentView,
    Waiting,
    Withdrawal,
)
from kahvehane.log.playtime import wall_time
from kahvehane.messaging.bus import Bus
from kahvehane.refusal import Refused
from kahvehane.runtime.answering import handles
from kahvehane.tournament import boards, decide, entries, league
from kahvehane.tournament.decide import Events
from kahvehane.tournament.events import is_named
from kahvehane.tournament.state import Tournament
from kahvehane_tournaments.creating import create, first_event, id_for, name_of
from kahvehane_tournaments.director import Director
from kahvehane_tournaments.index import TournamentIndex
from kahvehane_tournaments.organising import IN_THE_LOBBY, score_in
from kahvehane_tournaments.repository import DamagedLog, TournamentRepository
from kahvehane_tournaments.view import view_of

_FURTHEST_START = 366 * 24 * 3600 * 1000
_CACHED_VIEWS = 50


class Handlers:
    """Handlers for making, reading and entering a tournament."""

    def __init__(
        self, bus: Bus, repository: TournamentRepository, index: TournamentIndex, director: Director
    ) -> None:
        self._bus = bus
        self._repository = repository
        self._index = index
        self._director = director
        self._views: OrderedDict[str, TournamentView] = OrderedDict()

    @handles(tournaments.CREATE)
    async def create(self, call: PlayerRequest[NewTournament]) -> TournamentView:
        """A check-in that is due opens before the answer, so that the very first entry checks in too."""
        plan = call.body
        tournament_id = id_for(f"{call.player}|{plan.id}")
        with suppress(Refused):  # else this is a repeat, whose start may have passed by now
            return view_of(await self._director.open_check_in_if_due(tournament_id))
        earliest = -_FURTHEST_START if plan.on_boards else 0
        if not earliest < plan.starts_at - wall_time() <= _FURTHEST_START:
            raise tournaments.BAD_START()
        name = name_of(plan)
        event = await first_event(self._bus, tournament_id, plan, call.player, plan.starts_at, plan.club)
        await self._index.reserve(tournament_id, call.player)
        await create(self._bus, self._repository, event, name)
        return view_of(await self._director.open_check_in_if_due(tournament_id))

    @handles(tournaments.VIEW)
    async def view(self, tournament_id: str) -> TournamentView:
        """Each version's is made once, however many people follow it."""
        loaded = await self._repository.read(tournament_id)
        cached = self._views.pop(tournament_id, None)
        view = cached if cached and cached.version == loaded.version else view_of(loaded)
        self._views[tournament_id] = view
        if len(self._views) > _CACHED_VIEWS:
            self._views.popitem(last=False)
        return view

    @handles(tournaments.SUMMARY)
    async def summary(self, call: SummaryQuery) -> TournamentSummary:
        tournament = (await self._repository.read(call.tournament)).tournament
        entrants = tournament.entrants
        return TournamentSummary(
            tournament.id,
            tournament.terms,
            tournament.phase,
            len(entrants),
            entered=call.player in entrants,
            has_named=any(map(is_named, entrants)) or UNSET,
        )

    @handles(tournaments.ENTER)
    async def enter(self, call: Request[Entry]) -> Nothing:
        def decision(tournament: Tournament) -> Events:
            decide.limit_entries(tournament, call.player)
            terms = tournament.terms
            is_late = tournament.phase == "playing" and call.player not in tournament.entrants
            if is_late and terms.on_boards:
                raise real_boards.ORGANISER_ADDS_LATECOMERS()
            if is_late and terms.side_size == 1:
                return entries.enter_late(tournament, (call.player,))
            if call.player in [player for side in tournament.sides[tournament.drawn :] for player in side]:
                return []  # a late entry has no contribution to tell its copy by
            return decide.enter(tournament, call.player, call.body.contribution, call.body.partner)

        return await self._change(call.tournament, decision)

    @handles(tournaments.CHECK_IN)
    async def check_in(self, call: Request[Nothing]) -> Nothing:
        return await self._change(call.tournament, lambda at: decide.check_in(at, call.player))

    @handles(tournaments.WITHDRAW)
    async def withdraw(self, call: Request[Nothing]) -> Nothing:
        return await self._change(call.tournament, lambda at: decide.withdraw(at, call.player))

    @handles(tournaments.WAIT_FOR_OPPONENT)
    async def wait_for_opponent(self, call: Request[Waiting]) -> Nothing:
        body = call.body
        wait = league.WAIT if body.is_ready else 0
        return await self._change(
            call.tournament,
            lambda at: league.wait_for_opponent(at, body.round, body.place, call.player, wall_time(), wait),
        )

    @handles(real_boards.CLAIM_SCORE)
    async def claim_score(self, call: Request[ReportedScore]) -> Nothing:
        return await self._change(
            call.tournament, lambda at: boards.claim_score(at, score_in(call.body), call.player)
        )

    @handles(tournaments.WITHDRAW_EVERYWHERE)
    async def withdraw_everywhere(self, call: Withdrawal) -> Nothing:
        for tournament_id in await self._index.unfinished_with(call):
            with suppress(DamagedLog):  # it has stopped, and waits for nobody
                await self.withdraw(Request(tournament_id, call.player, Nothing()))
        for tournament_id in [] if call.club else await self._index.unfinished_of(call.player):
            with suppress(DamagedLog):
                await self._change(tournament_id, _cancel_if_it_needs_its_organiser)
        return Nothing()

    @handles(tournaments.CALL_OFF)
    async def call_off(self, tournament_id: str) -> Nothing:
        with suppress(Refused):  # it has finished, or was never made
            await self._change(tournament_id, lambda at: decide.cancel(at, IN_THE_LOBBY))
        return Nothing()

    async def _change(self, tournament_id: str, decision: Callable[[Tournament], Events]) -> Nothing:
        await self._repository.change(tournament_id, decision)
        return Nothing()


def _cancel_if_it_needs_its_organiser(tournament: Tournament) -> Events:
    """Nobody else could enter every score from a real board."""
    needs_organiser = (
        tournament.terms.on_boards
        or any(map(is_named, tournament.entrants))
        or any(match.board for match in tournament.unfinished)
    )
    return decide.cancel(tournament, IN_THE_LOBBY) if needs_organiser and not tournament.is_over else []
