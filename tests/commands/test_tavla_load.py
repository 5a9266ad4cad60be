import json

from tests.support.site import kahvehane


def test_load_plays_by_house_rules_that_are_given_as_plain_text(site, tmp_path):
    load = ["load", "--url", site.url, "--tables=1", "--think-ms=0", "--seconds=5", "--records", tmp_path]

    done = kahvehane(*load, "--option=length=3", "--option=opening=reroll", "--option=starter=winner")

    file = next(tmp_path.iterdir())
    options = json.loads(file.read_text())["setup"]["options"]
    assert json.loads(done.stdout)["errors"] == 0
    assert options == {"length": 3, "clock": "standard", "opening": "reroll", "starter": "winner"}
    assert kahvehane("verify", file).returncode == 0
