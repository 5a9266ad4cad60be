"""The dataset of a site whose tables are known, and the queries that the docs show."""

import asyncio
import re
from collections import Counter
from contextlib import chdir
from pathlib import Path

import duckdb
import pytest
from msgspec import json

from kahvehane_okey.rules import OKEY
from kahvehane_tavla.rules import TAVLA
from tests.support.archiving import archive_now
from tests.support.offline_table import FAR_AHEAD, OfflineTable
from tests.support.people import rewards_of
from tests.support.planting import store
from tests.support.site import Site, kahvehane

QUERIES = re.findall(
    r"```sql\n(.*?)```", (Path(__file__).parents[2] / "docs/dataset.md").read_text(), re.DOTALL
)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("dataset") / "data", archive_every_seconds=0) as site:
        yield site


async def test_it_holds_the_ended_tables_and_the_docs_queries_give_what_was_played(site, member, tmp_path):
    people = [await member("Şükrü") for _ in range(4)]
    ids = [each.id for each in people]
    archived, annulled = (
        OfflineTable(TAVLA, seed, ids[:2], FAR_AHEAD, length=1).play().revealed() for seed in (1, 2)
    )
    okey = OfflineTable(OKEY, 3, ids, FAR_AHEAD).play_for_the_absent().revealed()
    await rewards_of(people[0], await store(site, archived))
    await archive_now(site)
    for table in (annulled, okey):
        await rewards_of(people[0], await store(site, table))
    await store(site, OfflineTable(OKEY, 4, ids, FAR_AHEAD).play(turns=3))
    await asyncio.to_thread(kahvehane, "annul", annulled.table.id, "--reason", "a", "--data", site.data)

    done = await asyncio.to_thread(kahvehane, "dataset", tmp_path, "--data", site.data, text=True)

    assert (done.returncode, done.stdout) == (0, f"Wrote 3 tables to {tmp_path}.\n"), done.stderr
    assert [each.stat().st_mode & 0o777 for each in tmp_path.iterdir()] == [0o600] * 4
    with chdir(tmp_path), duckdb.connect() as database:
        doubles, starters, endings, records, hours = (database.sql(each).fetchall() for each in QUERIES)
        seated = database.sql("SELECT DISTINCT seat FROM 'events.parquet' WHERE type = 'seated'").fetchall()
        everything = str([database.read_parquet(each.name).fetchall() for each in tmp_path.iterdir()])
    rolls = [each for table in (archived, annulled) for each in events_of(table, "rolled")]
    assert sorted(doubles) == sorted(
        (ids[seat], len(own), sum(len(set(each["dice"])) == 1 for each in own))
        for seat in (0, 1)
        for own in [[each for each in rolls if each["seat"] == seat]]
    )
    [deal], [finish] = events_of(okey, "indicator_turned"), events_of(okey, "finished")
    assert starters == [(1, int(deal["starter"] == finish["seat"]))]
    tavla_turns = (archived.table.turns + annulled.table.turns) / 2
    assert endings == [("okey", "played", 1, okey.table.turns), ("tavla", "played", 2, tavla_turns)]
    wins = Counter([ids[archived.table.outcome.ranks.index(1)], ids[finish["seat"]]])
    assert {player: (won, won + lost) for player, won, lost in records} == {
        player: (wins[player], 2 if player in ids[:2] else 1) for player in ids
    }
    assert sum(opened for _, opened in hours) == 3
    assert "Şükrü" not in everything
    assert seated == [(None,)]  # a seat can still change then, and would be joined to the wrong player

    done = await asyncio.to_thread(
        kahvehane, "dataset", tmp_path, "--data", site.data, "--since", "2999-01-01"
    )
    assert duckdb.read_parquet(str(tmp_path / "events.parquet")).fetchall() == []


def events_of(table, kind):
    record = json.decode(json.encode(table.record()))
    return [
        each["event"]
        for commit in record["commits"]
        for each in commit["events"]
        if each["event"]["type"] == kind
    ]
