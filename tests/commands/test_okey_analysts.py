import json

import pytest

from tests.support.okey import GROUPS, INDICATOR
from tests.support.site import kahvehane
from tests.support.vectors import DATA, vectors

FIELDS = ["id", "wins_by_groups", "wins_by_pairs", "max_grouped", "max_pairs", "finishing_discards"]
HAND = {"id": 1, "indicator": INDICATOR, "tiles": GROUPS.split()}


def answers(command, *questions):
    done = kahvehane("okey", *command.split(), input="\n".join(map(json.dumps, questions)).encode())
    return done.returncode, [json.loads(line) for line in done.stdout.splitlines()]


def test_check_matches_every_vector():
    done = kahvehane("okey", "check", input=(DATA / "okey-hands.jsonl").read_bytes())

    assert list(map(json.loads, done.stdout.splitlines())) == [
        {field: case[field] for field in FIELDS} for case in vectors("okey-hands")
    ]


def test_an_impossible_hand_gets_an_error_that_names_it():
    impossible = {
        "3 copies of 'k9'": {"tiles": ["k9", "k9", *HAND["tiles"][1:]]},
        "3 copies of 'y4', counting the indicator": {"tiles": ["y4", "y4", *HAND["tiles"][1:]]},
        "3 copies of 'f'": {"tiles": ["f"] * 3 + HAND["tiles"][3:]},
        "'r14' is no tile": {"tiles": ["r14", *HAND["tiles"][1:]]},
        "indicator cannot be 'f'": {"indicator": "f"},
        "not 13": {"tiles": HAND["tiles"][1:]},
    }

    status, lines = answers("check", *(HAND | change for change in impossible.values()))

    assert status == 1
    assert all(cause in line["error"] for cause, line in zip(impossible, lines, strict=True)), lines


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_choose_takes_the_tile_that_finishes_and_then_finishes(level):
    waiting = HAND | {"tiles": GROUPS.replace("b12", "k7").split(), "discards": ["b12", "b12"]}
    finishing = HAND | {"tiles": [*HAND["tiles"], "k7"], "discards": []}

    status, lines = answers(f"choose --level {level}", waiting | {"offered": "b12"}, finishing, waiting)

    assert lines[:2] == [{"id": 1, "take": True}, {"id": 1, "discard": "k7"}]
    assert (status, "`offered`" in lines[2]["error"]) == (1, True)
