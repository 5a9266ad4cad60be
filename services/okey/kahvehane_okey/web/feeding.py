"""For moderators: whom a player sits with, and how often one takes the other's discards."""

import asyncio
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from kahvehane.config import installed
from kahvehane.contracts.accounts import Player
from kahvehane.contracts.fairness import RECORD
from kahvehane.contracts.rewards import PastMatch
from kahvehane.plugins.web import Page, Request
from kahvehane.records.table import Record, decode_record
from kahvehane.table.events import Event, Returned, StoodIn
from kahvehane_okey.rules.events import Discarded, Took
from kahvehane_okey.rules.yuzbir.events import TileDiscarded, TileReturned

TABLES_READ = 20
COMPANIONS_SHOWN = 8


class Passing(NamedTuple):
    """Counts by who discarded and who sat next to them."""

    offered: Counter[tuple[str, str]]
    taken: Counter[tuple[str, str]]

    def share(self, pairs: Iterable[tuple[str, str]]) -> tuple[int, int]:
        wanted = list(pairs)
        return sum(self.taken[each] for each in wanted), sum(self.offered[each] for each in wanted)


def passing_in(records: Iterable[Record[Event]]) -> Passing:
    """Only tiles that a person chose to discard, towards a person, are counted."""
    passing = Passing(Counter(), Counter())
    for record in records:
        players = [seat.player for seat in record.seats]
        away = {n for n, seat in enumerate(record.seats) if seat.computer}
        pair = None
        for event in record.events():
            if isinstance(event, StoodIn):
                away.add(event.seat)
            elif isinstance(event, Returned):
                away.discard(event.seat)
            elif isinstance(event, Discarded | TileDiscarded):
                following = (event.seat + 1) % len(players)
                is_chosen = not event.automatic and not away & {event.seat, following}
                pair = (players[event.seat], players[following]) if is_chosen else None
                if pair:
                    passing.offered[pair] += 1
            elif pair and isinstance(event, Took | TileReturned):
                passing.taken[pair] += 1 if isinstance(event, Took) else -1
    return passing


async def feeding_evidence(request: Request, player: Player, matches: list[PastMatch]) -> Page:
    own = [each for each in matches if each.game in ("okey", "yuzbir")]
    records = []
    for match in own[:TABLES_READ]:
        data = await request.ask_for_all(RECORD, match.table or "")
        records.append(await asyncio.to_thread(decode_record, installed.game(match.game), data))
    passing = passing_in(records)
    together = Counter(other for match in own for other in match.players if other != player.id)
    people = await request.players(together)
    companions = [
        {
            "player": people[other],
            "tables": tables,
            "from_them": passing.share([(other, player.id)]),
            "to_them": passing.share([(player.id, other)]),
        }
        for other, tables in together.most_common()
        if other in people
    ]
    values = {
        "tables": len(own),
        "companions": companions[:COMPANIONS_SHOWN],
        "among_others": passing.share(pair for pair in passing.offered if player.id not in pair),
    }
    return Page("okey/evidence.html", values)
