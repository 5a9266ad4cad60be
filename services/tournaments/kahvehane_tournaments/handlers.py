"""The requests of players and organisers. Each passes one decision to the repository."""

from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from kahvehane.contracts import Nothing, PlayerRequest, tournaments
from kahvehane.contracts.text import clean_text
from kahvehane.contracts.tournaments import (
    Act,
    Award,
    Entry,
    GroupRow,
    MatchView,
    NewTournament,
    Removal,
    Request,
    SummaryQuery,
    TournamentSummary,
    TournamentView,
    Withdrawal,
)
from kahvehane.log.playtime import wall_time
from kahvehane.messaging.bus import Bus
from kahvehane.refusal import Refused
from kahvehane.runtime.answering import handles
from kahvehane.tournament import decide
from kahvehane.tournament.decide import Events
from kahvehane.tournament.events import OrganisersAct
from kahvehane.tournament.formats import rules_of
from kahvehane.tournament.places import places
from kahvehane.tournament.state import Match, Tournament
from kahvehane_tournaments.creating import create, first_event, id_for, name_of
from kahvehane_tournaments.index import TournamentIndex
from kahvehane_tournaments.notes import note_of, reason_for
from kahvehane_tournaments.repository import DamagedLog, Loaded, TournamentRepository

A = TypeVar("A", bound=Act)
_FURTHEST_START = 366 * 24 * 3600 * 1000
_CACHED_VIEWS = 50
_IN_THE_LOBBY = ""
"""What the log holds in place of a reason."""


class Handlers:
    """The service's request handlers, but for lists."""

    def __init__(self, bus: Bus, repository: TournamentRepository, index: TournamentIndex) -> None:
        self._bus = bus
        self._repository = repository
        self._index = index
        self._views: OrderedDict[str, TournamentView] = OrderedDict()

    @handles(tournaments.CREATE)
    async def create(self, call: PlayerRequest[NewTournament]) -> TournamentView:
        plan = call.body
        tournament_id = id_for(f"{call.player}|{plan.id}")
        with suppress(Refused):  # else this is a repeat, whose start may have passed by now
            return await self.view(tournament_id)
        if not 0 < plan.starts_at - wall_time() <= _FURTHEST_START:
            raise tournaments.BAD_START()
        name = name_of(plan)
        event = await first_event(self._bus, tournament_id, plan, call.player, plan.starts_at, plan.club)
        await self._index.reserve(tournament_id, call.player)
        return view_of(await create(self._bus, self._repository, event, name))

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
            tournament.id, tournament.terms, tournament.phase, len(entrants), entered=call.player in entrants
        )

    @handles(tournaments.ENTER)
    async def enter(self, call: Request[Entry]) -> Nothing:
        def decision(tournament: Tournament) -> Events:
            decide.limit_entries(tournament, call.player)
            return decide.enter(tournament, call.player, call.body.contribution, call.body.partner)

        return await self._change(call.tournament, decision)

    @handles(tournaments.CHECK_IN)
    async def check_in(self, call: Request[Nothing]) -> Nothing:
        return await self._change(call.tournament, lambda at: decide.check_in(at, call.player))

    @handles(tournaments.WITHDRAW)
    async def withdraw(self, call: Request[Nothing]) -> Nothing:
        return await self._change(call.tournament, lambda at: decide.withdraw(at, call.player))

    @handles(tournaments.WITHDRAW_EVERYWHERE)
    async def withdraw_everywhere(self, call: Withdrawal) -> Nothing:
        for tournament_id in await self._index.unfinished_with(call):
            with suppress(DamagedLog):  # it has stopped, and waits for nobody
                await self.withdraw(Request(tournament_id, call.player, Nothing()))
        return Nothing()

    @handles(tournaments.START)
    async def start(self, call: Request[Act]) -> Nothing:
        return await self._act(call, lambda at, _by: decide.start_early(at, _IN_THE_LOBBY))

    @handles(tournaments.CANCEL)
    async def cancel(self, call: Request[Act]) -> Nothing:
        return await self._act(call, lambda at, _by: decide.cancel(at, _IN_THE_LOBBY))

    @handles(tournaments.CALL_OFF)
    async def call_off(self, tournament_id: str) -> Nothing:
        with suppress(Refused):  # it has finished, or was never made
            await self._change(tournament_id, lambda at: decide.cancel(at, _IN_THE_LOBBY))
        return Nothing()

    @handles(tournaments.REMOVE)
    async def remove(self, call: Request[Removal]) -> Nothing:
        return await self._act(call, lambda at, by: decide.remove(at, call.body.player, _IN_THE_LOBBY, by))

    @handles(tournaments.AWARD)
    async def award(self, call: Request[Award]) -> Nothing:
        award = call.body
        return await self._act(
            call, lambda at, by: decide.award(at, award.round, award.place, award.winners, _IN_THE_LOBBY, by)
        )

    async def _act(self, call: Request[A], act: Callable[[Tournament, str | UnsetType], Events]) -> Nothing:
        """The reason is saved first, so that no act is ever without one."""
        reason = clean_text(call.body.reason)
        tournament = (await self._repository.read(call.tournament)).tournament
        by = UNSET if call.player == tournament.terms.organiser else call.player
        events = act(tournament, by)
        if reasons := [
            reason_for(each, reason, call.player) for each in events if isinstance(each, OrganisersAct)
        ]:
            await tournaments.NOTE_TOURNAMENT.ask(self._bus, replace(note_of(tournament), reasons=reasons))
        return await self._change(call.tournament, lambda at: act(at, by))

    async def _change(self, tournament_id: str, decision: Callable[[Tournament], Events]) -> Nothing:
        await self._repository.change(tournament_id, decision)
        return Nothing()


def view_of(loaded: Loaded) -> TournamentView:
    tournament = loaded.tournament

    def table_of(match: Match) -> str | None:
        has_table = not match.result or match.result.record or match.result.how == "awarded"
        return tournament.table_of(match) if has_table else None

    rules = rules_of(tournament.terms)
    groups = rules.groups(tournament) if rules.groups and tournament.sides else []
    return TournamentView(
        tournament.id,
        loaded.version,
        tournament.terms,
        tournament.phase,
        tournament.commitment,
        list(tournament.entrants.values()),
        sorted(tournament.withdrawn),
        tournament.sides,
        [
            MatchView(each.round, each.place, each.sides, table_of(each), each.result)
            for each in tournament.matches.values()
        ],
        places(tournament),
        tournament.acts,
        tournament.seed,
        started_at=loaded.started_at,
        groups=[[GroupRow(side, *merit) for side, merit in group] for group in groups],
    )
