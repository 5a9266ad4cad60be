"""`kahvehane tavla cube` and `kahvehane tavla read`."""

import json

from click.testing import CliRunner

from kahvehane_cli.main import main
from tests.support.mat import TWO_GAMES


def run(*arguments, lines=()):
    done = CliRunner().invoke(main, ["tavla", *map(str, arguments)], input="\n".join(map(json.dumps, lines)))
    return done.exit_code, [json.loads(line) for line in done.stdout.splitlines()]


def test_cube_answers_each_line_and_names_a_bad_ones_fault():
    nearly_off = {"mover": [1, 0, 0, 1] + [0] * 21, "opponent": [1] + [0] * 24, "cube": 1, "owner": None}
    lines = [
        {"id": "cash", **nearly_off, "away": [7, 7]},
        {"id": "dead cube", **nearly_off, "away": [2, 7], "cube": 2, "owner": "mover"},
        {"id": "bad", **nearly_off, "away": [7, 7], "cube": 3},
    ]

    status, (cash, dead, bad) = run("cube", lines=lines)

    assert (status, cash) == (1, {"id": "cash", "double": True, "take": False})
    assert dead["double"] is False
    assert "never 3" in bad["error"]


def test_read_goes_through_every_file_and_fails_if_any_does(tmp_path):
    (tmp_path / "good.mat").write_bytes(TWO_GAMES.replace("\n", "\r\n").encode("utf-8-sig"))
    (tmp_path / "bad.mat").write_text(TWO_GAMES.replace("8/5 8/7", "8/5 8/6"))
    good = {"file": "good.mat", "length": 3, "games": 2, "score": [0, 3], "rolls": 5, "doubles": 2}

    assert run("read", tmp_path / "good.mat") == (0, [good])
    assert run("read", *(tmp_path / name for name in ("bad.mat", "none.mat", "good.mat"))) == (
        1,
        [
            {"file": "bad.mat", "error": 'game 1, line 7: "31: 8/5 8/6" is not a legal play'},
            {"file": "none.mat", "error": "No such file or directory"},
            good,
        ],
    )
