"""Release 1's logs and records, without a server. The rest is in tests/site/test_release_1.py."""

import json

import pytest
from msgspec.json import encode

from kahvehane.config import installed
from kahvehane.log.fold import replay
from kahvehane.log.snapshot import read_snapshot
from kahvehane.records.signing import public_key
from kahvehane.records.table import record_of
from kahvehane.table.ids import TableId
from kahvehane_audit import verify
from tests.support.new_records import new_records
from tests.support.offline_table import SIGNING_KEY
from tests.support.release import EXPECTED, holds_state, logs, records

KEYS = EXPECTED["answers"]["/api/keys"]["keys"]


def game_at(table):
    return installed.game(TableId.parse(table).game)


def test_the_stored_log_has_every_event_of_the_release_and_a_table_in_every_phase():
    events = [each.event for commits in logs().values() for commit in commits for each in commit.events]
    live = [EXPECTED["states"][table]["table"] for table in EXPECTED["live"].values()]

    assert len({json.loads(bytes(each))["type"] for each in events}) == 37
    assert {(TableId.parse(each["id"]).game, each["phase"]) for each in live} == {
        ("tavla", "ended"),
        *(
            (game, phase)
            for game in ("tavla", "okey")
            for phase in ("waiting", "contributing", "playing", "resting")
        ),
    }


def test_the_log_folds_to_the_same_states_and_its_snapshots_still_open():
    assert logs().keys() == EXPECTED["states"].keys()
    for table, commits in logs().items():
        folded = list(replay(game_at(table), commits))
        assert holds_state(folded[-1], EXPECTED["states"][table]), table
        assert folded == [read_snapshot(game_at(table), each) for each in commits]


@pytest.mark.parametrize("name", EXPECTED["ended"])
def test_an_old_record_verifies_and_is_made_again_byte_for_byte(name):
    table, kept = EXPECTED["ended"][name], records()[name]
    verdict = verify(kept, KEYS)

    assert (verdict.fault, verdict.origin_checked) == (None, True)
    assert encode(record_of(game_at(table), logs()[table]))[:-1] == kept.partition(b',"signature":')[0]


def test_new_records_of_the_released_options_verify_under_a_later_lifecycle():
    for name, record in new_records().items():
        verdict = verify(json.dumps(record).encode(), [public_key(SIGNING_KEY)])

        assert (verdict.fault, verdict.origin_checked) == (None, True), name
        assert record["setup"]["lifecycle"] > 1
