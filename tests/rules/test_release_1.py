"""Both promises, wherever they can be held without a server. The rest is in tests/site/test_release_1.py."""

import json
import subprocess

import pytest
from msgspec.json import encode

from kahvehane import installed
from kahvehane.ids import TableId
from kahvehane.log.fold import replay
from kahvehane.log.snapshot import read_snapshot
from kahvehane.record import record_of
from kahvehane.signing import public_key
from kahvehane_audit import verify
from tests.support.new_records import new_records
from tests.support.offline_table import SIGNING_KEY
from tests.support.release import EXPECTED, Release, holds_state, logs, records

KEYS = EXPECTED["answers"]["/api/keys"]["keys"]
LIST_EVENTS = """
import typing, kahvehane.record
print(*(each.__struct_config__.tag for each in typing.get_args(kahvehane.record.every_event())))
"""


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return Release(tmp_path_factory.mktemp("release"))


def game_at(table):
    return installed.game(TableId.parse(table).game)


def test_the_stored_log_has_every_event_of_the_release_and_a_table_in_every_phase(release):
    known = subprocess.check_output([*release.python, "-c", LIST_EVENTS], text=True).split()
    events = [each.event for commits in logs().values() for commit in commits for each in commit.events]
    live = [EXPECTED["states"][table]["table"] for table in EXPECTED["live"].values()]

    assert len(known) == 37
    assert {json.loads(bytes(each))["type"] for each in events} == set(known)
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


def test_the_released_verifier_accepts_old_records_and_new_ones_of_released_options(release, tmp_path):
    files = records() | {name: json.dumps(record).encode() for name, record in new_records().items()}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    (tmp_path / "keys").write_text("\n".join([*KEYS, public_key(SIGNING_KEY)]))

    command = [*release.kahvehane, "verify", "--key", "keys", *files]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert (done.returncode, done.stdout.count("signed by that key")) == (0, len(files)), done.stdout
    assert all(record["setup"]["lifecycle"] > 1 for record in new_records().values())
