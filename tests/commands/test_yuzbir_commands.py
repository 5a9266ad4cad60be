import json

from kahvehane_okey.rules.yuzbir import YUZBIR
from tests.support.offline_table import OfflineTable
from tests.support.site import kahvehane
from tests.support.vectors import DATA, vectors

FIELDS = ["id", "max_points", "max_pairs", "can_finish"]


def test_check_matches_every_vector_and_names_a_rack_of_the_wrong_size():
    short = json.dumps({"id": "short", "indicator": "y4", "tiles": ["r1"]}).encode()

    done = kahvehane("yuzbir", "check", input=(DATA / "okey101-racks.jsonl").read_bytes() + short)

    *answers, last = map(json.loads, done.stdout.splitlines())
    assert answers == [{field: case[field] for field in FIELDS} for case in vectors("okey101-racks")]
    assert (done.returncode, "21 or 22 tiles, not 1" in last["error"]) == (1, True)


def test_a_record_is_verified_and_replayed(tmp_path):
    file = tmp_path / "record.json"
    file.write_text(json.dumps(OfflineTable(YUZBIR, partners=True).play().revealed().record()))

    replay = kahvehane("replay", file, text=True).stdout

    assert kahvehane("verify", file).returncode == 0
    assert all(words in replay for words in ("lays ", "melds: [0]", "the hand scores"))


def test_load_takes_options_and_plays_through_the_rests(site, tmp_path):
    load = ["load", "--url", site.url, "--game=yuzbir", "--tables=1", "--think-ms=0", "--records", tmp_path]

    chosen = ["hands=3", "partners=true", "threshold=51", "fed_penalty=true", 'pace="quick"']

    done = kahvehane(*load, "--seconds=10", *(f"--option={each}" for each in chosen))

    record = json.loads(next(tmp_path.iterdir()).read_text())
    assert json.loads(done.stdout)["errors"] == 0
    house_rules = {"threshold": 51, "fed_penalty": True, "pace": "quick"}
    assert record["setup"]["options"] == {"hands": 3, "katlamali": False, "partners": True} | house_rules
    assert "hands" in kahvehane(*load, "--option", "hands=2", text=True).stderr
    assert "partners=true" in kahvehane(*load, "--option", "partners", text=True).stderr
