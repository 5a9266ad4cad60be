import pytest

from kahvehane.log.checkpoints import CHECKPOINT_EVERY, may_be_delta, ticks_in_time
from kahvehane.log.commit import wake_of
from kahvehane.log.consumer import next_pause
from kahvehane.table import decide
from kahvehane.table.draft import Draft
from kahvehane_okey.rules import OKEY, Leave
from kahvehane_tavla.rules import TAVLA
from tests.support.offline_table import OfflineTable
from tests.support.okey import plain_step


def draft_of(table, command):
    draft = Draft(table.game, table.table, table.state, table.now)
    draft.add(decide.decide(table.game, table.table, table.state, table.table.turn.seat, command))
    return draft


def is_delta(draft, version=5):
    return may_be_delta(draft, version, wake_of(draft.table, draft.now.time))


def test_a_plain_move_is_a_delta_except_at_every_sixteenth_version():
    hand = OfflineTable(OKEY).play(turns=2)
    draft = draft_of(hand, plain_step(OKEY.view(hand.state, hand.table.turn.seat), hand.table.turn))

    assert [version for version in range(2, 40) if not is_delta(draft, version)] == [16, 2 * CHECKPOINT_EVERY]
    assert not may_be_delta(draft, 5, checkpoint_wake=None)


def test_a_commit_with_a_milestone_is_a_checkpoint():
    assert not is_delta(draft_of(OfflineTable(OKEY).play(turns=2), Leave()))


def test_every_commit_of_a_correspondence_table_is_a_checkpoint():
    def unchanged(clock):
        match = OfflineTable(TAVLA, clock=clock).play(turns=2)
        return Draft(TAVLA, match.table, match.state, match.now)

    assert (is_delta(unchanged("standard")), is_delta(unchanged("1d"))) == (True, False)


@pytest.mark.parametrize(
    ("checkpoint_wake", "wake", "in_time"),
    [
        (60_000, 60_000, True),
        (60_000, 80_000, True),
        pytest.param(60_000, 59_999, False, id="late"),
        pytest.param(60_000, 80_001, False, id="over 20 s early"),
        pytest.param(9_000, 20_000, False, id="before half of the time is used"),
        pytest.param(None, 60_000, False, id="never"),
    ],
)
def test_a_delta_needs_a_checkpoint_that_is_woken_no_later_and_not_much_earlier(
    checkpoint_wake, wake, in_time
):
    assert ticks_in_time(checkpoint_wake, wake, now=0) == in_time


def test_a_consumers_pause_grows_to_a_second_while_commits_wait_and_shrinks_when_none_do():
    pause = 0.05
    for _ in range(20):
        pause = next_pause(pause, were_waiting=True)
    assert pause == 1

    for _ in range(3):
        pause = next_pause(pause, were_waiting=False)
    assert pause == 0.05
