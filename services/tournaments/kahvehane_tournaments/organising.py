"""The requests of organisers. The gateway vouches for their right to make them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from kahvehane.contracts import Nothing, real_boards, tournaments
from kahvehane.contracts.real_boards import Attendance, Correction, MoveToBoard, NamedEntries, ReportedScore
from kahvehane.contracts.text import clean_text
from kahvehane.contracts.tournaments import Act, Award, Removal, Request
from kahvehane.messaging.bus import Bus
from kahvehane.runtime.answering import handles
from kahvehane.tournament import boards, decide, entries
from kahvehane.tournament.boards import Score
from kahvehane.tournament.decide import Events
from kahvehane.tournament.draft import Draft
from kahvehane.tournament.events import CheckInOpened, OrganisersAct, Side
from kahvehane.tournament.state import Tournament
from kahvehane_tournaments.notes import note_of, reason_for
from kahvehane_tournaments.repository import TournamentRepository
from kahvehane_tournaments.seeding import Seeding

IN_THE_LOBBY = ""
"""What the log holds in place of a reason."""


def score_in(body: ReportedScore) -> Score:
    return Score(body.round, body.place, body.revision, body.scores)


class OrganisersHandlers:
    """Each passes one decision to the repository."""

    def __init__(self, bus: Bus, repository: TournamentRepository, seeding: Seeding) -> None:
        self._bus = bus
        self._repository = repository
        self._seeding = seeding

    @handles(tournaments.START)
    async def start(self, call: Request[Act]) -> Nothing:
        tournament = await self._read(call)
        ranked = await self._seeding.ranked(tournament)
        if tournament.terms.on_boards and not call.body.reason:
            return await self._change(call, lambda at: decide.start_early(at, None, ranked))
        return await self._act(call, lambda at, _by: decide.start_early(at, IN_THE_LOBBY, ranked))

    @handles(tournaments.CANCEL)
    async def cancel(self, call: Request[Act]) -> Nothing:
        return await self._act(call, lambda at, _by: decide.cancel(at, IN_THE_LOBBY))

    @handles(tournaments.REMOVE)
    async def remove(self, call: Request[Removal]) -> Nothing:
        return await self._act(call, lambda at, by: decide.remove(at, call.body.player, IN_THE_LOBBY, by))

    @handles(tournaments.AWARD)
    async def award(self, call: Request[Award]) -> Nothing:
        award = call.body
        return await self._act(
            call, lambda at, by: decide.award(at, award.round, award.place, award.winners, IN_THE_LOBBY, by)
        )

    @handles(real_boards.ENTER_NAMED)
    async def enter_named(self, call: Request[NamedEntries]) -> Nothing:
        tournament = await self._read(call)
        if tournament.phase == "playing":
            entries.require_scoring(tournament)
            return await self._enter_late(call, tournament, call.body.sides)
        return await self._change(
            call, lambda at: entries.enter_named(at, call.body.sides, call.body.contribution)
        )

    @handles(real_boards.CHECK_IN_OTHERS)
    async def check_in(self, call: Request[Attendance]) -> Nothing:
        """After the draw, it lets in those who were left out. On real boards, it opens the check-in."""
        tournament = await self._read(call)
        players = call.body.players
        if tournament.phase == "playing":
            return await self._enter_late(call, tournament, entries.sides_left_out(tournament, players))
        if tournament.terms.on_boards and tournament.entrants.keys() >= set(players):
            await self._change(call, lambda at: [CheckInOpened(0)] if at.phase == "entering" else [])
        return await self._change(call, lambda at: entries.check_in_all(at, players))

    @handles(real_boards.CHECK_OUT)
    async def check_out(self, call: Request[str]) -> Nothing:
        return await self._change(call, lambda at: entries.check_out(at, call.body))

    @handles(real_boards.MOVE_TO_BOARD)
    async def move_to_board(self, call: Request[MoveToBoard]) -> Nothing:
        move = call.body
        return await self._act(
            call, lambda at, by: boards.move_to_board(at, move.round, move.place, IN_THE_LOBBY, by)
        )

    @handles(real_boards.ENTER_SCORE)
    async def enter_score(self, call: Request[ReportedScore]) -> Nothing:
        return await self._change(call, lambda at: boards.enter_score(at, score_in(call.body), _by(at, call)))

    @handles(real_boards.CORRECT)
    async def correct(self, call: Request[Correction]) -> Nothing:
        return await self._act(call, lambda at, by: boards.correct(at, score_in(call.body), IN_THE_LOBBY, by))

    async def _enter_late(self, call: Request[Any], tournament: Tournament, sides: list[Side]) -> Nothing:
        """Each has a commit of its own, so first it is tried whether all have a place."""

        def enter(at: Tournament, side: Side) -> Events:
            return [] if side in at.sides else entries.enter_late(at, side)

        trial = Draft(tournament)
        for side in sides:
            trial.add(enter(trial.tournament, side))
        for side in sides:
            await self._change(call, partial(enter, side=side))
        return Nothing()

    async def _act(self, call: Request[Any], act: Callable[[Tournament, str | UnsetType], Events]) -> Nothing:
        """The reason is saved first, so that no act is ever without one."""
        reason = clean_text(call.body.reason)
        tournament = await self._read(call)
        by = _by(tournament, call)
        acts = [each for each in act(tournament, by) if isinstance(each, OrganisersAct)]
        if reasons := [reason_for(each, reason, call.player) for each in acts]:
            await tournaments.NOTE_TOURNAMENT.ask(self._bus, replace(note_of(tournament), reasons=reasons))
        return await self._change(call, lambda at: act(at, by))

    async def _read(self, call: Request[Any]) -> Tournament:
        return (await self._repository.read(call.tournament)).tournament

    async def _change(self, call: Request[Any], decision: Callable[[Tournament], Events]) -> Nothing:
        await self._repository.change(call.tournament, decision)
        return Nothing()


def _by(tournament: Tournament, call: Request[Any]) -> str | UnsetType:
    return UNSET if call.player == tournament.terms.organiser else call.player
