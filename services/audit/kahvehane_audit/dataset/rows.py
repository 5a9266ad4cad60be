"""The dataset's four files, and one table's rows in each. They hold ids, and no names."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from msgspec import to_builtins

from kahvehane.log.commit import Commit
from kahvehane.records.table import recorded
from kahvehane.table.events import PlaceChosen, Seated, StoodUp
from kahvehane.table.game import AnyGame
from kahvehane.table.placings import placings_at
from kahvehane.table.state import Table

_BEFORE_SEATS_ARE_FINAL = (Seated, StoodUp, PlaceChosen)
Row = dict[str, Any]
COLUMNS = {
    "tables": {
        "table_id": "VARCHAR",
        "game": "VARCHAR",
        "kind": "VARCHAR",
        "options": "JSON",
        "level": "VARCHAR",
        "friendly": "BOOLEAN",
        "tournament": "VARCHAR",
        "opened_at": "TIMESTAMP",
        "ended_at": "TIMESTAMP",
        "reason": "VARCHAR",
        "turns": "INTEGER",
        "annulled": "BOOLEAN",
    },
    "seats": {"table_id": "VARCHAR", "seat": "INTEGER", "player": "VARCHAR", "computer": "BOOLEAN"},
    "events": {
        "table_id": "VARCHAR",
        "number": "INTEGER",
        "round": "INTEGER",
        "happened_at": "TIMESTAMP",
        "play_time": "BIGINT",
        "type": "VARCHAR",
        "seat": "INTEGER",
        "data": "JSON",
    },
    "results": {
        "table_id": "VARCHAR",
        "seat": "INTEGER",
        "rank": "INTEGER",
        "verdict": "VARCHAR",
        "score": "INTEGER",
        "absent": "BOOLEAN",
    },
}


def rows_of(
    game: AnyGame, table: Table, commits: Sequence[Commit], is_annulled: bool
) -> dict[str, list[Row]]:
    """By file. `table` has ended, and `commits` go up to the reveal of its seed."""
    assert table.outcome
    setup = table.setup
    events = list(_events_in(game, commits))
    about_table = {
        "game": game.name,
        "kind": setup.kind,
        "options": setup.options,
        "level": setup.level,
        "friendly": setup.friendly,
        "tournament": setup.tournament or None,
        "opened_at": events[0]["happened_at"],
        "ended_at": next(each["happened_at"] for each in reversed(events) if each["type"] == "ended"),
        "reason": table.outcome.reason,
        "turns": table.turns,
        "annulled": is_annulled,
    }
    seats = [
        {"seat": n, "player": each.player, "computer": each.computer} for n, each in enumerate(table.seats)
    ]
    scores = dict(enumerate(table.outcome.scores))
    results = [
        {
            "seat": n,
            "rank": each.rank,
            "verdict": each.verdict,
            "score": scores.get(n),
            "absent": table.seats[n].absent,
        }
        for n, each in enumerate(placings_at(table) if table.outcome.ranks else ())
    ]
    by_file = {"tables": [about_table], "seats": seats, "events": events, "results": results}
    return {name: [{"table_id": table.id} | row for row in rows] for name, rows in by_file.items()}


def _events_in(game: AnyGame, commits: Sequence[Commit]) -> Iterator[Row]:
    """In today's form, whichever release stored them."""
    number = 0
    round_ = 0
    for commit in commits:
        for each in recorded(game, commit).events:
            data = to_builtins(each.event)
            kind = data.pop("type")
            number += 1
            round_ += kind == "round_began"
            yield {
                "number": number,
                "round": round_,
                "happened_at": datetime.fromtimestamp(commit.at / 1000, UTC).replace(tzinfo=None),
                "play_time": commit.time,
                "type": kind,
                "seat": None if isinstance(each.event, _BEFORE_SEATS_ARE_FINAL) else data.get("seat"),
                "data": data,
            }
