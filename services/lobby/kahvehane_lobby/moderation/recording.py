"""Recording an act, in the transaction that makes it."""

import secrets
from collections.abc import Collection
from operator import itemgetter

from msgspec import Struct
from msgspec.structs import astuple

from kahvehane.contracts.moderation import ALREADY_ANNULLED, MODERATORS_ONLY, Measure
from kahvehane.log.playtime import wall_time
from kahvehane.log.results import Result
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.news import announce
from kahvehane.runtime.database import Database, Transaction

_RECORD = """
    INSERT INTO acts (
        request, at, moderator, player, measure, reason, until, table_id, old_name, club, tournament, finished
    ) VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s) ON CONFLICT DO NOTHING RETURNING number
"""
_TELL = "INSERT INTO act_notices SELECT id, %s FROM players WHERE id = ANY(%s) AND name <> ''"
_TOLD = """
    SELECT player FROM act_notices WHERE act = %s UNION SELECT reporter FROM reports WHERE closed_by = %s
"""
_IS_MODERATOR = "SELECT 1 FROM players WHERE id = %s AND is_moderator"
_ANNULLED_BY_ANOTHER = "SELECT 1 FROM acts WHERE table_id = %s AND measure = 'annul' AND request <> %s"


class ActRow(Struct, frozen=True):
    request: str
    at: int
    moderator: str | None
    player: str | None
    measure: Measure
    reason: str
    until: int | None = None
    table: str | None = None
    old_name: str | None = None
    club: str | None = None
    tournament: str | None = None
    finished: bool = True
    """An annulment is carried out after it is recorded."""


async def record_act(transaction: Transaction, act: ActRow, told: Collection[str]) -> int | None:
    """Returns its number, or None if a copy of its request was first."""
    if act.moderator:
        await require_moderator(transaction, act.moderator)
    if act.measure == "annul":
        await transaction.advisory_lock(f"annulling {act.table}")
        if await transaction.rows(_ANNULLED_BY_ANOTHER, act.table, act.request):
            raise ALREADY_ANNULLED()
    for (number,) in await transaction.rows(_RECORD, *astuple(act)):
        await transaction.rows(_TELL, number, list(told))
        return int(number)
    return None


async def record_operators_annulment(database: Database, result: Result, reason: str) -> tuple[int, int]:
    """Returns the act's number and time. It is filed under the winner, and every player is told."""
    ranks = result.outcome.ranks or range(len(result.seats))
    seated = [seat.player for _, seat in sorted(zip(ranks, result.seats, strict=True), key=itemgetter(0))]
    async with database.transaction() as transaction:
        known = {
            each for (each,) in await transaction.rows("SELECT id FROM players WHERE id = ANY(%s)", seated)
        }
        winner = next((each for each in seated if each in known), None)
        act = ActRow(
            secrets.token_hex(12),
            wall_time(),
            None,
            winner,
            "annul",
            reason,
            table=result.table,
            finished=False,
        )
        number = await record_act(transaction, act, told=known)
    assert number
    return number, act.at


async def announce_act(database: Database, bus: Bus, number: int) -> None:
    for (player,) in await database.rows(_TOLD, number, number):
        await announce(bus, player, "moderation")


async def require_moderator(source: Database | Transaction, player: str) -> None:
    if not await source.rows(_IS_MODERATOR, player):
        raise MODERATORS_ONLY()
