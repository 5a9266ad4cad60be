"""Telling players when a table of theirs opens, fills, begins or ends, so that any page or bot can know."""

from collections.abc import Sequence

from kahvehane.log.consumer import Delivery
from kahvehane.log.snapshot import read_table
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.news import Topic, announce
from kahvehane.table.events import Ended, Filled, Opened, RoundBegan, Seated, StoodUp, Uninvited
from kahvehane.table.ids import TableId


async def announce_tables(bus: Bus, batch: Sequence[Delivery]) -> None:
    """At a correspondence table, every turn is news."""
    due: set[tuple[str, Topic]] = set()
    for commit, events in batch:
        is_milestone = any(isinstance(each, Opened | Seated | Filled | RoundBegan | Ended) for each in events)
        gone = [each.player for each in events if isinstance(each, StoodUp | Uninvited)]
        kind = TableId.parse(commit.table).kind
        if is_milestone or gone or kind == "correspondence":
            table = read_table(commit)
            players = [*gone, *table.invited, *(seat.player for seat in table.seats if not seat.computer)]
            topic: Topic = "live_tables" if kind == "live" else "my_tables"
            due.update((player, topic) for player in players)
    for player, topic in due:
        await announce(bus, player, topic)
