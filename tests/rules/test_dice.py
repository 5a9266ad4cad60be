import math

import pytest

from kahvehane.config.settings import BadSetting
from kahvehane.messaging.bus import Unavailable
from kahvehane_dice.keyring import Keyring
from kahvehane_dice.rules import commitment, draw
from kahvehane_projections.dice import chi_square
from tests.support.vectors import vectors


def cases(kind):
    found = [case for case in vectors("fairness") if case["kind"] == kind]
    return pytest.mark.parametrize("case", found, ids=[case["table"] for case in found])


def luck(case, label, bounds):
    return draw(bytes.fromhex(case["seed"]), case["table"], case["contributions"], label, bounds)


@cases("tavla")
def test_rolls_match_the_vectors(case):
    assert commitment(bytes.fromhex(case["seed"])) == case["commitment"]
    assert [[n + 1 for n in luck(case, f"roll:{k}", (6, 6))] for k in range(len(case["rolls"]))] == case[
        "rolls"
    ]


@cases("okey")
def test_a_shuffle_that_runs_over_several_blocks_matches_the_vectors(case):
    tiles = [f"{colour}{n}" for colour in "rkby" for n in range(1, 14) for _ in range(2)] + ["f", "f"]
    for i, j in zip(range(105, 0, -1), luck(case, f"deal:{case['hand']}", range(106, 1, -1)), strict=True):
        tiles[i], tiles[j] = tiles[j], tiles[i]

    assert tiles == case["shuffled"]
    assert (luck(case, "first", [4])[0] + case["hand"]) % 4 == case["first"]


def test_a_new_key_serves_new_tables_while_the_old_one_serves_its_own(tmp_path):
    file = tmp_path / "keys"
    file.write_text("a" * 64)
    old = Keyring(file)
    file.write_text(f"\ufeff{'a' * 64}\r\n\r\n{'B' * 64} \r\n")
    both = Keyring(file)

    assert (
        both.seed(old.current, "table") == old.seed(old.current, "table") != both.seed(both.current, "table")
    )
    assert old.seed(old.current, "table") != old.seed(old.current, "another")
    with pytest.raises(Unavailable):
        old.seed(both.current, "table")


@pytest.mark.parametrize("content", ["", "a" * 63, "secret"])
def test_a_bad_key_file_is_refused(tmp_path, content):
    (tmp_path / "keys").write_text(content)

    with pytest.raises(BadSetting, match="64 hex digits"):
        Keyring(tmp_path / "keys")


def test_the_chi_square_tail_matches_the_published_critical_values():
    def p(statistic, cells):
        swing = math.sqrt(statistic * 1000 / 2)
        return chi_square([1000 + swing, 1000 - swing, *[1000] * (cells - 2)]).p

    assert [p(11.070, 6), p(20.515, 6), p(49.802, 36), p(0, 36)] == pytest.approx(
        [0.05, 0.001, 0.05, 1], rel=1e-3
    )
    assert chi_square([1] * 36) is None
