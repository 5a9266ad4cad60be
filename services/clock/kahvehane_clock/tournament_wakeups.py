"""Each tournament's next wake-up, kept in PostgreSQL and sent as a tick."""

from msgspec import json
from msgspec.structs import asdict

from kahvehane.config import installed
from kahvehane.contracts import Nothing
from kahvehane.contracts.clock import SET_WAKEUP, TOURNAMENT_TICK, TournamentWakeup
from kahvehane.log.playtime import PlayTime, wall_time
from kahvehane.messaging.bus import Bus
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database
from kahvehane.table.ids import clock_of

TICK_EVERY = 1

# A slow replica must not undo a later wake-up. But after a restore, a tournament's version can go back.
_SET = """
    INSERT INTO tournament_wakeups VALUES (%(tournament)s, %(version)s, %(due)s, %(clock)s)
    ON CONFLICT (tournament) DO UPDATE
    SET version = excluded.version, due = excluded.due, clock = excluded.clock, set_at = now()
    WHERE excluded.version >= tournament_wakeups.version
       OR tournament_wakeups.set_at < now() - interval '1 minute'
"""
_DUE = """
    SELECT tournament FROM tournament_wakeups WHERE clock IS NULL AND due <= %s
    UNION ALL
    SELECT tournament FROM json_each_text(%s::json) AS reading
    JOIN tournament_wakeups ON clock = reading.key AND due <= reading.value::bigint
"""


class TournamentWakeups:
    """A tick can be lost or sent by two replicas, so it is repeated, and its handler tolerates that."""

    def __init__(self, database: Database, bus: Bus, playtime: PlayTime) -> None:
        self._database = database
        self._bus = bus
        self._playtime = playtime

    @handles(SET_WAKEUP)
    async def set(self, call: TournamentWakeup) -> Nothing:
        await self._database.rows(_SET, **asdict(call))
        return Nothing()

    async def tick(self) -> None:
        clocks = [clock_of(0, game) for game in installed.game_names()]
        readings = json.encode({each: self._playtime.now(each).time for each in clocks}).decode()
        for tournament in await self._database.column(_DUE, wall_time(), readings):
            await TOURNAMENT_TICK.tell(self._bus, tournament)

    async def prune(self) -> None:
        await self._database.prune("tournament_wakeups", "due IS NULL AND set_at < now() - interval '1 hour'")
