"""A tournament's name, its organiser's reasons, and its link for a television."""

from collections import defaultdict
from typing import get_args

from kahvehane.contracts import Nothing, PlayerRequest, tournaments
from kahvehane.contracts.tournaments import (
    ClubNews,
    TelevisionChange,
    TournamentDetails,
    TournamentNote,
    TournamentQuery,
)
from kahvehane.messaging.bus import Bus
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Batch, Database, Transaction
from kahvehane.runtime.jobs import run_for_each
from kahvehane.runtime.outbox import queue_notices, told_again
from kahvehane_lobby.clubs.roles import lock_as_admin, standings_in
from kahvehane_lobby.departures.standing import departure

_ERASED = "SELECT id FROM players WHERE id = ANY(%s) AND name = ''"
_ADD = """
    INSERT INTO tournaments (id, organiser, club, name, is_closing) VALUES (%s, %s, %s, %s, %s)
    ON CONFLICT DO NOTHING
"""
_ADD_REASON = """
    INSERT INTO tournament_reasons VALUES (%s, %s, %s, %s, %s)
    ON CONFLICT (tournament, act) DO UPDATE SET reason = excluded.reason, author = excluded.author
"""
_ADD_TABLES = "INSERT INTO club_tables SELECT unnest(%s::text[]), %s ON CONFLICT DO NOTHING"
_OUTSIDERS = """
    SELECT unnest(%s::text[]) EXCEPT SELECT player FROM club_members WHERE club = %s AND role <> 'applicant'
"""
_TOLD = "UPDATE tournaments SET told = %s WHERE id = %s AND told < %s RETURNING id"
_MEMBERS_BUT = "SELECT player FROM club_members WHERE club = %s AND role <> 'applicant' AND player <> ALL(%s)"
_DETAILS = "SELECT id, name, hidden, television FROM tournaments WHERE id = ANY(%s)"
_REASONS = "SELECT tournament, act, reason FROM tournament_reasons WHERE tournament = ANY(%s)"
_TELEVISION = "UPDATE tournaments SET television = %s, television_by = %s WHERE id = %s"


def end_television_of(player: str) -> Batch:
    statement = "UPDATE tournaments SET television = NULL, television_by = NULL WHERE television_by = %s"
    return statement, [(player,)]


class TournamentRegister:
    """Handlers for the lobby's rows about tournaments."""

    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._bus = bus

    @handles(tournaments.NOTE_TOURNAMENT)
    async def note(self, call: TournamentNote) -> Nothing:
        async with self._database.transaction() as transaction:
            await _add_words(transaction, call)
            if call.club:
                await transaction.rows(_ADD_TABLES, call.tables, call.club)
                for outsider in await transaction.column(_OUTSIDERS, call.entrants, call.club):
                    await transaction.write(departure(outsider, call.club))
                await _tell_members(transaction, call)
        return Nothing()

    @handles(tournaments.TOURNAMENT_DETAILS)
    async def details(self, call: TournamentQuery) -> dict[str, TournamentDetails]:
        ids = list(call.clubs)
        found = {tournament: rest for tournament, *rest in await self._database.rows(_DETAILS, ids)}
        standings = await standings_in(self._database, list(filter(None, call.clubs.values())), call.asker)
        reasons: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for tournament, act, reason in await self._database.rows(_REASONS, ids) if call.with_reasons else []:
            reasons[tournament][act] = reason
        details = {}
        for tournament, club in call.clubs.items():
            name, is_hidden, television = found.get(tournament, ("", False, None))
            standing = standings[club] if club else None
            details[tournament] = TournamentDetails(
                name, is_hidden, television, standing, reasons[tournament]
            )
        return details

    @handles(tournaments.CHANGE_TELEVISION)
    async def change_television(self, call: PlayerRequest[TelevisionChange]) -> Nothing:
        change = call.body
        async with self._database.transaction() as transaction:
            query = "SELECT club FROM tournaments WHERE id = %s AND club IS NOT NULL"
            for club in await transaction.column(query, change.tournament):
                await lock_as_admin(transaction, club, call.player)
            await transaction.rows(_TELEVISION, change.key, change.key and call.player, change.tournament)
        return Nothing()

    async def call_off_closed(self) -> None:
        """Those that a moderator has closed, and those of closed clubs."""

        async def call_off(tournament: str) -> None:
            await tournaments.CALL_OFF.ask(self._bus, tournament)
            await self._database.rows("UPDATE tournaments SET is_closing = false WHERE id = %s", tournament)

        await run_for_each(
            call_off, await self._database.column("SELECT id FROM tournaments WHERE is_closing")
        )


async def _tell_members(transaction: Transaction, note: TournamentNote) -> None:
    """Once of each piece of news, however many notes bring it. Entrants have notices of their own."""
    if not note.news:
        return
    stage = 1 + get_args(ClubNews).index(note.news)
    if not await transaction.rows(_TOLD, stage, note.tournament, stage):
        return
    members = await transaction.column(_MEMBERS_BUT, note.club, [note.organiser or "", *note.entrants])
    notices = [tournaments.NEW_IN_CLUB.to(each, note.tournament, case=note.news) for each in members]
    if note.news == "check_in":
        notices = list(map(told_again, notices))
    await transaction.write(queue_notices(f"club/{note.tournament}", [] if note.news == "begun" else notices))


async def _add_words(transaction: Transaction, note: TournamentNote) -> None:
    """A note can come late, or from an old log. It must not bring back what an erasure has deleted."""
    people = [note.organiser, *(each for reason in note.reasons for each in (reason.author, reason.about))]
    erased = set(await transaction.column(_ERASED, list(filter(None, people))))
    query = "SELECT 1 FROM clubs WHERE id = %s FOR KEY SHARE"
    has_lost_its_club = bool(note.club) and not await transaction.rows(query, note.club)
    is_nameless = has_lost_its_club or (not note.club and note.organiser in erased)
    name = "" if is_nameless else note.name
    await transaction.rows(_ADD, note.tournament, note.organiser, note.club, name, has_lost_its_club)
    reasons = [
        (note.tournament, each.act, each.text, each.author, each.about)
        for each in note.reasons
        if not has_lost_its_club and erased.isdisjoint((each.author, each.about))
    ]
    await transaction.write((_ADD_REASON, reasons))
