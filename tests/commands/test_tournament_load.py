import json
from urllib.request import urlopen

import pytest

from tests.support.site import kahvehane


@pytest.mark.parametrize(
    ("flags", "tables"),
    [
        ("--tournament=swiss --players=5", [8]),
        ("--tournament=round-robin --players=4 --game=backgammon", [6]),
        ("--tournament=consolation --players=6", [6]),
        ("--tournament=knockout --players=5 --game=yuzbir", [2]),
        ("--tournament=knockout --players=4 --game=yuzbir --option=partners=true", [1]),
    ],
)
def test_a_whole_tournament_is_played_and_its_records_verify_together(site, tmp_path, flags, tables):
    done = kahvehane("load", "--url", site.url, "--records", tmp_path, *flags.split(), text=True)

    report = json.loads(done.stdout.splitlines()[-1])
    verified = kahvehane("verify", *tmp_path.iterdir(), text=True)
    assert (report["finished"], report["errors"], report["tables"] in tables) == (True, 0, True), done.stderr
    assert f"--players={len(set(report['ranking']))}" in flags
    assert verified.returncode == 0
    assert f"{report['tables']} of {report['tables']} results held" in verified.stdout
    download = tmp_path / "all.jsonl"
    with urlopen(f"{site.url}/api/tournaments/{report['tournament']}/records") as response:
        download.write_bytes(response.read())
    assert sorted(download.read_bytes().splitlines()) == sorted(
        each.read_bytes() for each in tmp_path.glob("*.json")
    )
