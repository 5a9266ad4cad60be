"""The requests of players and organisers. Each passes one decision to the repository."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from kahvehane.api import Nothing
from kahvehane.api.tournaments import Act, Award, Entry, MatchView, NewTournament, Removal, TournamentView
from kahvehane.bus import Bus
from kahvehane.messages import PlayerRequest
from kahvehane.messages.tournaments import Request
from kahvehane.playtime import wall_time
from kahvehane.refusal import Refused
from kahvehane.text import clean_text
from kahvehane.tournament import decide
from kahvehane.tournament.decide import Events
from kahvehane.tournament.formats import standings
from kahvehane.tournament.state import Match, Tournament
from kahvehane_tournaments.creating import first_event, id_for
from kahvehane_tournaments.index import TournamentIndex
from kahvehane_tournaments.repository import Loaded, TournamentRepository

A = TypeVar("A", bound=Act)
MAX_UNFINISHED = 10
MAX_COMMITS_BEFORE_THE_START = 3000
_FURTHEST_START = 366 * 24 * 3600 * 1000


class Handlers:
    """The service's request handlers, but for lists."""

    def __init__(self, bus: Bus, repository: TournamentRepository, index: TournamentIndex) -> None:
        self._bus = bus
        self._repository = repository
        self._index = index

    async def create(self, call: PlayerRequest[NewTournament]) -> TournamentView:
        plan = call.body
        tournament_id = id_for(f"{call.player}|{plan.id}")
        with suppress(Refused):  # else this is a repeat, whose start may have passed by now
            return view_of(await self._repository.read(tournament_id))
        if not 0 < plan.starts_at - wall_time() <= _FURTHEST_START:
            raise Refused("bad_start", "the start must lie ahead, by at most a year")
        if await self._index.unfinished_of(call.player) >= MAX_UNFINISHED:
            raise Refused("too_many_tournaments", f"a player may organise {MAX_UNFINISHED} at a time")
        event = await first_event(self._bus, tournament_id, plan, call.player, plan.starts_at, plan.club)
        return view_of(await self._repository.create(event))

    async def view(self, tournament_id: str) -> TournamentView:
        return view_of(await self._repository.read(tournament_id))

    async def enter(self, call: Request[Entry]) -> Nothing:
        if (await self._repository.read(call.tournament)).version > MAX_COMMITS_BEFORE_THE_START:
            raise Refused("tournament_full", "too many have entered and withdrawn")
        entry = call.body
        return await self._change(
            call.tournament, lambda at: decide.enter(at, call.player, entry.contribution, entry.partner)
        )

    async def check_in(self, call: Request[Nothing]) -> Nothing:
        return await self._change(call.tournament, lambda at: decide.check_in(at, call.player))

    async def withdraw(self, call: Request[Nothing]) -> Nothing:
        return await self._change(call.tournament, lambda at: decide.withdraw(at, call.player))

    async def withdraw_everywhere(self, player: str) -> Nothing:
        for tournament_id in await self._index.unfinished_with(player):
            await self.withdraw(Request(tournament_id, player, Nothing()))
        return Nothing()

    async def start(self, call: Request[Act]) -> Nothing:
        return await self._act(call, decide.start_early)

    async def cancel(self, call: Request[Act]) -> Nothing:
        return await self._act(call, decide.cancel)

    async def remove(self, call: Request[Removal]) -> Nothing:
        return await self._act(call, lambda at, reason: decide.remove(at, call.body.player, reason))

    async def award(self, call: Request[Award]) -> Nothing:
        award = call.body
        return await self._act(
            call, lambda at, reason: decide.award(at, award.round, award.place, award.winners, reason)
        )

    async def _act(self, call: Request[A], act: Callable[[Tournament, str], Events]) -> Nothing:
        def decision(tournament: Tournament) -> Events:
            if tournament.terms.organiser != call.player:
                raise Refused("not_organiser", "only the organiser can do this")
            return act(tournament, clean_text(call.body.reason))

        return await self._change(call.tournament, decision)

    async def _change(self, tournament_id: str, decision: Callable[[Tournament], Events]) -> Nothing:
        await self._repository.change(tournament_id, decision)
        return Nothing()


def view_of(loaded: Loaded) -> TournamentView:
    tournament = loaded.tournament

    def table_of(match: Match) -> str | None:
        has_table = not match.result or match.result.record or match.result.how == "awarded"
        return tournament.table_of(match) if has_table else None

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
        tournament.ranking or standings(tournament),
        tournament.acts,
        tournament.seed,
    )
