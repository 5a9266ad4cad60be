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


def read_ids(texts):
    return node.evaluate(
        """async (texts) => {
            const { idInLink, readId } = await import("./tavla/study/position-id.js");
            const { toXgid } = await import("./tavla/study/xgid.js");
            return texts
                .map((text) => readId(idInLink(`#${text}`)))
                .map((read) => read.fault ?? [toXgid(read.situation), ...read.notes].join(" "));
        }""",
        texts,
    )


def test_every_field_of_an_id_is_kept_or_noted_or_refused():
    board = "XGID=-b----E-C---eE---c-e----B-"
    kept = [f"{board}:0:0:1:00:0:0:{flags}:0:10" for flags in range(4)]
    kept += [f"{board}:0:0:-1:31:4:2:1:5:10", f"{board}:1:1:1:00:7:3:0:0:10"]
    expected = {each: each for each in kept} | {
        f"{board}%3A1%3a1:-1:31:1:0:0:3:0": f"{board}:1:1:-1:31:1:0:0:3:10",
        "4HPwATDgc/ABMA:cAkAAAAAAAAE": kept[0],
        "4HPwATDgc%2FABMA:cAkAAAAAAAAA": kept[1],
    }
    told = {
        f"{board}:0:0:1:00:0:0:0:0:0": "read as Turkish tavla",
        f"{board}:0:0:1:00:0:0:0:0:3": "limits the cube to 8",
        f"{board}:0:0:1:D:0:0:0:0:10": "a double on offer",
        f"{board}:0:0:1:00:0:0:0:31:10": "more than 25 points",
        f"{board}:0:0:1:B:0:0:2:0:10": "a beaver or a raccoon",
        f"{board}:0:0:1:00:0:0:1:5:10": "nobody needs exactly one point",
        f"{board}:0:0:1:00:0:0:2:5:10": "cannot be read",
        f"{board}:0:0:1:05:0:0:0:5:10": "cannot be read",
        f"{board}-:0:0:1:00:0:0:0:5:10": "cannot be read",
        "XGID=A" + "-" * 23 + "aA:0:0:1:00:0:0:0:5:10": "cannot be read",
        "4HPwATDgc/ABMA": "no match id",
        "4HPwATDgc/ABMA:cBEAAAAAAAAE": "a double on offer",
        "4HPwATDgc/ABMA:cCkAAAAAAAAE": "an offer to resign",
        "4HPwATDgc/ABMA:cAoAAAAAAAAE": "the game is over",
    }

    assert dict(zip(expected, read_ids([*expected]), strict=True)) == expected
    for (text, words), read in zip(told.items(), read_ids([*told]), strict=True):
        assert words in read, text


def test_an_id_that_is_cut_short_gives_no_position():
    xgid = "XGID=bBBBBBBAAAAAAA-----cdbbb--:0:0:1:00:0:0:0:11:10"
    cut = [xgid[:end] for end in range(4, len(xgid) - 1)]
    cut += [IDS[1][:end] for end in range(15, len(IDS[1]))]

    assert set(read_ids(cut)) == {
        "This XGID is cut short, or has a field that cannot be read.",
        "That is neither an XGID nor a whole GNU Backgammon id.",
    }
