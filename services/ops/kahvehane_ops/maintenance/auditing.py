"""Choosing the tables of an audit."""

from click import ClickException

from kahvehane.log.tables import Archive, TableLog
from kahvehane.table.ids import TableId
from kahvehane_audit.log.audit import TableFilter
from kahvehane_lobby.accounts.players import PlayerDirectory
from kahvehane_ops.instance import Instance


async def resolved(instance: Instance, archive: Archive, choice: TableFilter) -> TableFilter:
    """A filter that names nothing is a mistake, and must not pass for a clean audit."""
    if choice.table is not None:
        log = TableLog(instance.bus, archive)
        table = TableId.parse(choice.table)
        if not (await log.has_ended(table) or await log.head(table)):
            raise ClickException(f"there is no table {choice.table}")
    if choice.since and choice.until and choice.since > choice.until:
        raise ClickException("--since is later than --until")
    if choice.player is None:
        return choice
    async with instance.schema("lobby") as store:
        directory = PlayerDirectory(store)
        return choice._replace(player=(await directory.by_id_or_name(choice.player)).id)
