"""Telling players when a live table of theirs opens, fills, begins or ends, so that any page can show it."""

from collections.abc import Sequence

from kahvehane.bus import Bus
from kahvehane.ids import TableId
from kahvehane.log.consumer import Delivery
from kahvehane.log.snapshot import read_table
from kahvehane.news import announce
from kahvehane.table.events import Ended, Filled, Opened, RoundBegan, Seated


async def announce_live_tables(bus: Bus, batch: Sequence[Delivery]) -> None:
    players: set[str] = set()
    for commit, events in batch:
        is_news = any(isinstance(each, Opened | Seated | Filled | RoundBegan | Ended) for each in events)
        if is_news and TableId.parse(commit.table).kind == "live":
            table = read_table(commit)
            players.update(table.invited, (seat.player for seat in table.seats if not seat.computer))
    for player in players:
        await announce(bus, player, "live_tables")
