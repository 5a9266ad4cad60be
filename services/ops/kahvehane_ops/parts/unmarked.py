"""Telling whether parts that have no id, as earlier releases left them, are of one site."""

from contextlib import suppress
from typing import LiteralString

from msgspec import DecodeError, Struct, json

from kahvehane.log.results import Result, ResultLog
from kahvehane.log.shards import stream_names
from kahvehane.log.snapshot import UnreadableSnapshot, read_table
from kahvehane.log.streams import RESULT_STREAM, SNAPSHOT_PREFIX, stream_of
from kahvehane.log.tables import TableLog
from kahvehane.messaging.bus import Bus
from kahvehane.records.signing import public_key
from kahvehane.records.table import Signature
from kahvehane.table.ids import TableId
from kahvehane_dice.keyring import Keyring
from kahvehane_ops.parts.in_database import Position, SiteConnection
from kahvehane_ops.parts.keys import KeyFile

_FIRST_RESULTS = 3
_COMMITS = "SELECT split_part(table_id, '-', 1), sum(version) FROM projections.tables GROUP BY 1"
_IN_PLAY = "SELECT table_id FROM projections.tables WHERE NOT revealed ORDER BY opened_at DESC LIMIT 20"


class _SignedRecord(Struct):
    signature: Signature | None = None


async def commits_seen(connection: SiteConnection) -> list[Position]:
    """A shard's stream is at least as long as all its tables together."""
    return [
        Position("projections", stream_of(int(shard)), int(commits))
        for shard, commits in await connection.rows(_COMMITS)
    ]


async def knows_first_players(bus: Bus, connection: SiteConnection) -> bool:
    """Whoever has played keeps a row in the lobby for good, even after erasure."""
    if SNAPSHOT_PREFIX + RESULT_STREAM in await stream_names(bus):
        return True  # it cannot be read while it is being made again
    log = ResultLog(bus)
    first = await log.after(0, min(_FIRST_RESULTS, await log.length()))
    results = [each for each in first.values() if isinstance(each, Result)]
    people = [seat.player for result in results for seat in result.seats if not seat.computer]
    query = "SELECT 1 FROM lobby.players WHERE id = ANY(%s) LIMIT 1"
    return not people or bool(await connection.rows(query, people))


async def fits_stored_data(bus: Bus, connection: SiteConnection, file: KeyFile) -> bool:
    """False if tables in play, or signed records, name keys and the file has none of them."""
    if file.kind == "dice":
        keyring = Keyring(file.path)
        needed = await keys_in_play(bus, connection, _IN_PLAY)
        return not needed or any(key in keyring for key in needed)
    records = await connection.column("SELECT body FROM projections.records LIMIT 20")
    signatures = [json.decode(body, type=_SignedRecord).signature for body in records]
    used = {each.key for each in signatures if each}
    return not used or not used.isdisjoint(map(public_key, file.keys()))


async def keys_in_play(bus: Bus, connection: SiteConnection, tables_query: LiteralString) -> set[str]:
    keys = set()
    for table in await connection.column(tables_query):
        with suppress(DecodeError, UnreadableSnapshot):
            if head := await TableLog(bus).last_checkpoint(TableId.parse(table)):
                keys.add(read_table(head.commit).key)
    return keys
