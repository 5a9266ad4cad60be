import json
import subprocess

import pytest

from tests.support.site import KAHVEHANE, kahvehane
from tests.support.vectors import DATA, summary, vectors

CASE = vectors("tavla-plays")[0]


def answers(data):
    done = kahvehane("tavla", "plays", input=data)
    assert done.stderr == b""
    return done.returncode, [json.loads(line) for line in done.stdout.splitlines()]


def test_every_vector_matches():
    status, lines = answers((DATA / "tavla-plays.jsonl").read_bytes())

    assert status == 0
    assert [(line["id"], *summary(line["results"])) for line in lines] == [
        (case["id"], case["count"], case["sha256"]) for case in vectors("tavla-plays")
    ]


def test_a_file_saved_on_windows_reads_the_same():
    line = json.dumps(CASE)

    assert answers(f"\ufeff{line}\r\n\r\n {line}".encode()) == answers(f"{line}\n{line}\n".encode())


def test_whole_numbers_may_be_written_with_a_point():
    assert answers(json.dumps(CASE | {"dice": [3.0, 2.0]}).encode()) == answers(json.dumps(CASE).encode())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"dice": [0, 3]}, "dice"),
        ({"dice": [1, 2, 3]}, "dice"),
        ({"dice": [1.5, 2]}, "dice"),
        ({"mover": [1] * 24}, "mover"),
        ({"mover": [-1] + [0] * 24}, "mover"),
        ({"mover": [16] + [0] * 24}, "16 checkers"),
        ({"opponent": [0] * 23 + [2, 0]}, "point 1"),
    ],
)
def test_a_bad_line_gets_its_cause_and_the_rest_are_answered(change, cause):
    status, (bad, good) = answers(f"{json.dumps(CASE | change | {'id': 7})}\n{json.dumps(CASE)}".encode())

    assert (status, bad.keys(), bad["id"]) == (1, {"id", "error"}, 7)
    assert cause in bad["error"]
    assert good["results"] == CASE["results"]


def test_a_line_that_is_not_json_is_named_by_its_number():
    status, lines = answers(b'\n\xff\xfe\n{"id":' + b"[" * 100_000)

    assert status == 1
    assert [(line["id"], line["error"][:7]) for line in lines] == [(None, "line 2:"), (None, "line 3:")]


def test_each_answer_comes_before_the_next_question():
    with subprocess.Popen(
        [KAHVEHANE, "tavla", "plays"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as analyst:
        analyst.stdin.write(json.dumps(CASE).encode() + b"\n")
        analyst.stdin.flush()

        assert json.loads(analyst.stdout.readline())["id"] == CASE["id"]
