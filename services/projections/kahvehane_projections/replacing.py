"""Making one table's projections again."""

from collections.abc import Sequence

from kahvehane.log.commit import Commit, milestones
from kahvehane.log.consumer import Delivery
from kahvehane.log.tables import Archive
from kahvehane.messaging.bus import Bus
from kahvehane.runtime.database import Database
from kahvehane_projections.dice import DiceCount
from kahvehane_projections.my_tables import TablesByPlayer

_UNCOUNT = """
    WITH removed AS (DELETE FROM tallies WHERE table_id = %s RETURNING counts)
    UPDATE dice SET count = count - counts[roll + 1] FROM removed
"""


async def replace_table(
    database: Database, bus: Bus, archive: Archive, table: str, commits: Sequence[Commit]
) -> None:
    """With no commits, the table goes. What its result gave stays either way. It can be repeated."""
    async with database.transaction() as transaction:
        await transaction.rows("LOCK dice IN EXCLUSIVE MODE")
        await transaction.rows(_UNCOUNT, table)
        for name in ("tables", "seats", "rolls", "records"):
            await transaction.rows(f"DELETE FROM {name} WHERE table_id = %s", table)
    if deliveries := [Delivery(commit, milestones(commit)) for commit in commits]:
        await TablesByPlayer(database).follow(deliveries)
        await DiceCount(database, bus, archive).follow(deliveries)
