"""How a review and a replay write a play, and link to each other."""

from tests.support import node
from tests.support.positions import moves, position


def test_a_written_play_marks_each_hit_once():
    blots = position("""
        point  24  20  16  1
        white   2   .   .  .
        black   .   1   1  2
    """)

    written = node.evaluate(
        """async ([moves, from]) => (await import("./tavla/notation.js")).written(moves, from)""",
        [moves("24/20 24/20 20/16 16/12"), blots],
    )

    assert written == "24/20*, 24/20, 20/16*, 16/12"


def test_a_link_between_a_replay_and_a_review_opens_the_same_decision():
    replay = [[], ["play"], ["cube", "play"], ["cube"], ["answer"], ["play"], ["cube"], []]
    review = [["play"], ["cube"], ["play"], ["cube"], ["answer"], ["play"]]

    to_review, to_replay = node.evaluate(
        """async (both) => {
            const { Places } = await import("./tavla/review/places.js");
            const places = both.map((each) => new Places(each));
            const follow = (from, step) => places[1 - from].stepAt(places[from].hashOf(step));
            return both.map((steps, from) => steps.map((_, step) => follow(from, step)));
        }""",
        [replay, review],
    )

    assert to_review == [0, 0, 2, 3, 4, 5, 5, 5]
    assert to_replay == [1, 2, 2, 3, 4, 5]
