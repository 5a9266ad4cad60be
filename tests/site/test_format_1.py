"""What format version 1 stored, in tests/data/format-1. Those files are never made again or edited."""

import json
from collections import defaultdict
from zipfile import ZipFile

import pytest

from kahvehane.client import Client
from kahvehane.config import installed
from kahvehane.log.commit import read_commit
from kahvehane.log.fold import replay
from kahvehane.log.snapshot import read_snapshot
from kahvehane.table.ids import TableId
from kahvehane_audit import verify
from kahvehane_tavla.rules import TAVLA
from tests.support.people import PASSWORD, rewards_of
from tests.support.playing import play_out
from tests.support.release import holds, holds_state, plain
from tests.support.site import Site, kahvehane
from tests.support.vectors import DATA

STORED = DATA / "format-1"
EXPECTED = json.loads((STORED / "expected.json").read_text())


def test_the_log_folds_to_the_same_states_and_its_snapshots_still_open():
    tables = defaultdict(list)
    with ZipFile(STORED / "backup.zip") as archive:
        for line in archive.read("streams/TABLES_0.txt").splitlines():
            commit = read_commit(line.split(b" ", 1)[1])
            tables[commit.table].append(commit)

    assert tables.keys() == EXPECTED["states"].keys()
    for table, commits in tables.items():
        game = installed.game(TableId.parse(table).game)
        folded = list(replay(game, commits))
        assert holds_state(folded[-1], EXPECTED["states"][table]), table
        assert folded == [read_snapshot(game, each) for each in commits]


@pytest.mark.parametrize("name", ["tavla", "okey"])
def test_its_records_verify(name):
    verdict = verify((STORED / f"{name}.json").read_bytes(), EXPECTED["keys"])

    assert (verdict.fault, verdict.origin_checked) == (None, True)


async def test_its_backup_is_restored_whole_and_play_goes_on(tmp_path):
    data = tmp_path / "data"
    assert kahvehane("restore", STORED / "backup.zip", "--data", data, text=True).stderr == ""

    with Site(data) as site:
        async with Client(site.url) as one, Client(site.url) as other:
            player = await one.sign_in("Ayşe", PASSWORD)
            await other.sign_in("Mehmet", PASSWORD)
            assert holds(await one.request("GET", f"/api/players/{player.id}/profile"), EXPECTED["profile"])
            assert holds(plain(await one.inbox()), EXPECTED["inbox"])
            table = EXPECTED["unfinished"]
            async with one.connect(table, TAVLA) as white, other.connect(table, TAVLA) as black:
                await play_out([white, black])
            await rewards_of(one, table)
        assert kahvehane("audit", "--data", data, text=True).stdout.endswith("Findings: none.\n")
