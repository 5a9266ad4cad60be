"""Putting a position on a live table, by writing its log as a referee would."""

from msgspec import Raw, json
from msgspec.structs import replace

from kahvehane.config import installed
from kahvehane.log.tables import TableLog
from kahvehane.table.ids import TableId


async def rewrite(site, table, change, seat=None):
    """Store `change(state)`. With a seat it is a new version and that seat's turn; else nothing differs."""
    async with site.bus() as bus:
        log, table_id = TableLog(bus), TableId.parse(table)
        sequence, commit = await log.head(table_id)
        old = await log.snapshot_at(installed.game(table_id.game), commit)
        snapshot = replace(old, state=change(old.state))
        if seat is not None:
            turn = replace(old.table.turn, seat=seat, number=old.table.turns + 1, forced=False)
            snapshot = replace(snapshot, table=replace(old.table, turn=turn, turns=turn.number))
            commit = replace(commit, version=commit.version + 1)
        await log.append(
            table_id, replace(commit, events=(), snapshot=Raw(json.encode(snapshot))), after=sequence
        )


async def plant(site, table, seat, **changes):
    """For tavla."""
    await rewrite(site, table, lambda match: replace(match, mover=seat, **changes), seat)


async def store(site, offline_table):
    """Put a whole table that was played with no server into the site's log. Returns its id."""
    async with site.bus() as bus:
        sequence = 0
        for commit in offline_table.commits:
            sequence = (await TableLog(bus).append(TableId.parse(commit.table), commit, sequence)).sequence
    return offline_table.table.id
