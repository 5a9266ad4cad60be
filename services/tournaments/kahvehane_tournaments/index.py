"""Lists of tournaments, folded from their stream."""

from datetime import timedelta
from typing import Any

import structlog
from msgspec import convert, to_builtins
from msgspec.structs import asdict, replace
from prometheus_client import Gauge
from psycopg.types.json import Jsonb

from kahvehane.contracts import tournaments
from kahvehane.contracts.tournaments import ListQuery, Tournaments, TournamentSummary, Withdrawal
from kahvehane.log.playtime import wall_time, wall_time_before
from kahvehane.messaging.bus import Bus
from kahvehane.refusal import Refused
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database
from kahvehane.runtime.outbox import queue_notices
from kahvehane.telemetry.metrics import registry_of
from kahvehane.tournament import places
from kahvehane.tournament.events import Terms
from kahvehane_tournaments.due_notices import due_notices
from kahvehane_tournaments.notes import whole_note_of
from kahvehane_tournaments.repository import DamagedLog, Loaded, TournamentRepository

SHOWN = 50
MAX_UNFINISHED = 10
_IS_NEWS_FOR = timedelta(days=1)  # so that a rebuild tells nobody of old tournaments
_RECENT = 7 * 24 * 3600 * 1000

_UPSERT = """
    INSERT INTO tournaments VALUES (
        %(id)s, %(version)s, %(terms)s, %(phase)s, %(players)s, %(organiser)s, %(club)s, %(listed)s,
        %(starts_at)s, %(revealed)s, %(started_at)s
    ) ON CONFLICT (id) DO UPDATE
    SET version = excluded.version, phase = excluded.phase, players = excluded.players,
        revealed = excluded.revealed, started_at = excluded.started_at
    WHERE excluded.version > tournaments.version RETURNING id
"""
_ENTRANTS = """
    INSERT INTO entrants SELECT %s, * FROM unnest(%s::text[], %s::boolean[], %s::integer[], %s::integer[])
"""
_SUMMARY = """
    terms, phase, players, player IS NOT NULL, coalesce(checked_in, false), trophy, started_at
    FROM tournaments LEFT JOIN entrants ON tournament = id AND player = ANY(%s)
"""
_LIST = f"""
    SELECT id, {_SUMMARY}
    WHERE (NOT revealed OR starts_at > %s)
      AND CASE WHEN %s::text IS NULL THEN listed OR player IS NOT NULL OR organiser = %s OR club = ANY(%s)
               ELSE club = %s END
    ORDER BY revealed, player IS NULL, abs(starts_at - %s) LIMIT %s
"""
_TROPHIES = f"""
    SELECT id, {_SUMMARY} WHERE trophy IS NOT NULL ORDER BY starts_at DESC LIMIT %s
"""
_ENTERED = f"""
    SELECT id, {_SUMMARY} WHERE player IS NOT NULL OR organiser = ANY(%s) ORDER BY starts_at DESC LIMIT 1500
"""
_UNFINISHED_WITH = """
    SELECT id FROM tournaments JOIN entrants ON tournament = id
    WHERE player = %s AND NOT revealed AND (%s::text IS NULL OR club = %s)
"""
_UNFINISHED_OF = """
    SELECT id FROM tournaments WHERE organiser = %s AND phase NOT IN ('finished', 'cancelled')
    UNION SELECT tournament FROM reservations
    WHERE organiser = %s AND NOT EXISTS (SELECT FROM tournaments WHERE id = tournament)
"""

ACTIVE = Gauge(
    "kahvehane_tournaments_active",
    "Tournaments that are checking in or being played",
    registry=registry_of("tournaments"),
)

log = structlog.get_logger()


async def forget(database: Database) -> None:
    """The service then makes the index again, and sets every wake-up again."""
    await database.write(
        ("UPDATE positions SET tournaments = 0", [()]),
        ("UPDATE director_position SET sequence = 0", [()]),
        ("DELETE FROM tournaments", [()]),
        ("DELETE FROM entrants", [()]),
    )


class TournamentIndex:
    """A projection of tournaments and their entrants."""

    def __init__(self, database: Database, bus: Bus, repository: TournamentRepository) -> None:
        self._bus = bus
        self._database = database
        self._repository = repository

    async def catch_up(self) -> None:
        [(position,)] = await self._database.rows("SELECT tournaments FROM positions")
        changed, last = await self._repository.log.changed_after(position)
        for tournament_id in changed:
            try:
                await self._store(await self._repository.read(tournament_id))
            except (DamagedLog, Refused) as fault:
                log.error("tournament is left out of the lists", tournament=tournament_id, cause=repr(fault))
        if last != position:
            statement = "UPDATE positions SET tournaments = %s WHERE tournaments = %s"
            await self._database.rows(statement, last, position)

    async def count_active(self) -> None:
        query = "SELECT count(*) FROM tournaments WHERE NOT revealed AND phase <> 'entering'"
        [active] = await self._database.column(query)
        ACTIVE.set(active)

    async def reserve(self, tournament_id: str, organiser: str) -> None:
        """Count a tournament that is about to be made, or refuse it."""
        await self.catch_up()
        await self._database.prune("reservations", "at < now() - interval '1 minute'")
        async with self._database.transaction() as transaction:
            await transaction.advisory_lock(f"tournaments of {organiser}")
            statement = "INSERT INTO reservations VALUES (%s, %s) ON CONFLICT DO NOTHING"
            await transaction.rows(statement, tournament_id, organiser)
            if len(await transaction.rows(_UNFINISHED_OF, organiser, organiser)) > MAX_UNFINISHED:
                raise tournaments.TOO_MANY_TOURNAMENTS(f"a player may organise {MAX_UNFINISHED} at a time")

    async def unfinished_with(self, call: Withdrawal) -> list[str]:
        await self.catch_up()
        rows = await self._database.rows(_UNFINISHED_WITH, call.player, call.club, call.club)
        return [each for (each,) in rows]

    async def unfinished_of(self, organiser: str) -> list[str]:
        """Those that are no club's."""
        query = "SELECT id FROM tournaments WHERE organiser = %s AND club IS NULL AND NOT revealed"
        return await self._database.column(query, organiser)

    @handles(tournaments.LIST)
    async def listed(self, call: ListQuery) -> Tournaments:
        now = wall_time()
        filters = (now - _RECENT, call.club, call.player, call.own_clubs, call.club)
        return _summaries(await self._database.rows(_LIST, [call.player], *filters, now, SHOWN))

    @handles(tournaments.TROPHIES)
    async def trophies(self, players: list[str]) -> Tournaments:
        return _summaries(await self._database.rows(_TROPHIES, players, SHOWN))

    @handles(tournaments.ENTERED_BY)
    async def entered_by(self, players: list[str]) -> Tournaments:
        return _summaries(await self._database.rows(_ENTERED, players, players))

    async def _store(self, loaded: Loaded) -> None:
        tournament = loaded.tournament
        is_news = loaded.at > wall_time_before(_IS_NEWS_FOR)
        if tournament.terms.club or tournament.terms.name:
            await tournaments.NOTE_TOURNAMENT.ask(self._bus, whole_note_of(tournament, is_news))
        terms = replace(tournament.terms, name="")
        entrants = tournament.entrants
        trophies = places.trophies(tournament)
        final_places = places.final_places(tournament)
        row = asdict(terms) | {
            "id": tournament.id,
            "version": loaded.version,
            "terms": Jsonb(to_builtins(terms)),
            "phase": tournament.phase,
            "started_at": loaded.started_at,
            "players": len(entrants),
            "revealed": tournament.seed is not None,
        }
        async with self._database.transaction() as transaction:
            if await transaction.rows(_UPSERT, **row):
                if is_news:
                    notices = list(due_notices(tournament))
                    await transaction.write(queue_notices(tournament.id, notices, loaded.version))
                await transaction.rows("DELETE FROM entrants WHERE tournament = %s", tournament.id)
                checked_in = [entrant.checked_in for entrant in entrants.values()]
                await transaction.rows(
                    _ENTRANTS,
                    tournament.id,
                    list(entrants),
                    checked_in,
                    list(map(trophies.get, entrants)),
                    list(map(final_places.get, entrants)),
                )


def _summaries(rows: list[tuple[Any, ...]]) -> Tournaments:
    return Tournaments([TournamentSummary(each, convert(terms, Terms), *rest) for each, terms, *rest in rows])
