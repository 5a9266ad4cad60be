import json

import pytest

from kahvehane_tavla.rules.board import START
from tests.support.positions import position
from tests.support.site import kahvehane

OPENING = {"id": "a", "mover": START, "opponent": START, "dice": [3, 1]}


def answers(*lines, level="hard"):
    done = kahvehane("tavla", "choose", "--level", level, input="\n".join(map(json.dumps, lines)), text=True)
    return done.returncode, [json.loads(line) for line in done.stdout.splitlines()]


def test_an_opening_three_one_makes_the_five_point():
    status, [answer] = answers(OPENING)

    assert (status, answer["id"], answer["result"][0][4:8]) == (0, "a", [2, 4, 0, 2])


def test_away_makes_it_play_for_the_score():
    mover, opponent = position("""
        point   1  2  3  4  5  6  17  18  19  20  21  22  23  bar
        white   2  4  3  .  3  3   .   .   .   .   .   .   .    .
        black   .  .  .  1  .  .   1   2   3   2   1   2   2    1
    """)
    question = {"id": 1, "mover": mover, "opponent": opponent, "dice": [5, 5]}

    _, lines = answers(question | {"away": [1, 1]}, question | {"away": [2, 1]})

    assert [sum(line["result"][0]) for line in lines] == [14, 12]


@pytest.mark.parametrize(
    ("change", "cause"), [({"away": [0, 1]}, "away"), ({"mover": [0] * 25}, "game is over")]
)
def test_a_bad_line_gets_its_cause_and_the_rest_are_answered(change, cause):
    status, (bad, good) = answers(OPENING | change, OPENING, level="easy")

    assert status == 1
    assert cause in bad["error"]
    assert "result" in good
