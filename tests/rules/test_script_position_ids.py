"""Whatever is pasted into the analysis board is a position that can be drawn, or is refused."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import node

IDS = ["XGID=-b----E-C---eE---c-e----B-:1:-1:1:52:0:2:0:5:10", "4HPwATDgc/ABMA:cAnqAAAAAAAA"]
TYPED = st.text("-:019APapDz+/=", max_size=2) | st.sampled_from(["9" * 400, "A" * 100_000, "\ud800"])


def test_a_damaged_id_is_a_possible_position_or_is_refused():
    texts = [*IDS]

    @settings(max_examples=600)
    @given(st.sampled_from(IDS), st.lists(st.tuples(st.integers(0, 52), TYPED), min_size=1, max_size=3))
    def damage(text, edits):
        for at, typed in edits:
            text = text[:at] + typed + text[at + 1 :]
        texts.append(text[:120_000])

    damage()

    read = node.evaluate(
        """async (texts) => {
            const { fromXgid, toXgid } = await import("./tavla/study/xgid.js");
            const { fromGnubgId } = await import("./tavla/study/gnubg-id.js");
            const { whyImpossible } = await import("./tavla/study/situation.js");
            return texts
                .map((text) => fromXgid(text) ?? fromGnubgId(text))
                .filter((found) => found && !whyImpossible(found))
                .map((found) => [found.sides, fromXgid(toXgid(found))?.sides]);
        }""",
        texts,
    )

    assert len(IDS) < len(read) < len(texts)
    for sides, from_its_link in read:
        assert [len(side) for side in sides] == [25, 25]
        assert from_its_link == sides
