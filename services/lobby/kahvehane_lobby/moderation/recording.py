"""Recording an act, in the transaction that makes it."""

import secrets
from collections.abc import Collection
from operator import itemgetter

from msgspec import Struct
from msgspec.structs import asdict

from kahvehane.contracts.moderation import ALREADY_ANNULLED, MODERATORS_DECISION, MODERATORS_ONLY, Measure
from kahvehane.log.playtime import wall_time
from kahvehane.log.results import Result
from kahvehane.runtime.database import Database, Queries, Transaction
from kahvehane.runtime.outbox import queue_notices

_RECORD = """
    INSERT INTO acts (
        request, at, moderator, player, measure, reason, until, table_id, old_name, club, tournament, room,
        finished
    ) VALUES (
        %(request)s, %(at)s, %(moderator)s, %(player)s, %(measure)s, %(reason)s, %(until)s, %(table)s,
        %(old_name)s, %(club)s, %(tournament)s, %(room)s, %(finished)s
    ) ON CONFLICT DO NOTHING RETURNING number
"""
_TELL = """
    INSERT INTO act_notices SELECT id, %s FROM players WHERE id = ANY(%s) AND name <> '' RETURNING player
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
    room: str | None = None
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
    for number in await transaction.column(_RECORD, **asdict(act)):
        case = "theirs" if act.club or act.room or act.tournament or act.table else ""
        players = await transaction.column(_TELL, number, list(told))
        notices = [MODERATORS_DECISION.to(each, str(number), case=case) for each in players]
        await transaction.write(queue_notices(f"{MODERATORS_DECISION.name}/{number}", notices))
        return int(number)
    return None


async def record_operators_annulment(database: Database, result: Result, reason: str) -> int:
    """Returns the act's time. It is filed under the winner, and every player is told."""
    ranks = result.outcome.ranks or range(len(result.seats))
    seated = [seat.player for _, seat in sorted(zip(ranks, result.seats, strict=True), key=itemgetter(0))]
    async with database.transaction() as transaction:
        known = await transaction.column("SELECT id FROM players WHERE id = ANY(%s)", seated)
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
        await record_act(transaction, act, told=known)
    return act.at


async def require_moderator(source: Queries, player: str) -> None:
    if not await source.rows(_IS_MODERATOR, player):
        raise MODERATORS_ONLY()
