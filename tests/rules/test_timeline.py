"""What a timeline says of a turn that ran out, of outages, and of connections."""

from msgspec import json
from msgspec.structs import astuple

from kahvehane.contracts.timelines import SocketEvent, TimeSpent
from kahvehane.log.commit import tagged
from kahvehane.log.snapshot import checkpoint_of
from kahvehane.records.timeline import timeline_of, with_sockets
from kahvehane.table import decide
from kahvehane.table.draft import Draft
from kahvehane.table.timing import Moment
from kahvehane_okey.rules import OKEY, Leave
from kahvehane_tavla.rules import TAVLA
from tests.support.offline_table import OfflineTable


def lost_on_time(stopped):
    """A match whose fourth turn runs out, with an outage in it. Also its mover, and when the turn began."""
    played = OfflineTable(TAVLA, 1, ["a", "b"]).play(turns=3)
    table = played.table
    began_at = played.commits[-1].at
    now = Moment(table.deadline, table.turn.stopped + stopped)
    draft = Draft(TAVLA, table, played.state, now)
    draft.add(decide.due(TAVLA, table, played.state, now))
    flag = checkpoint_of(draft, len(played.commits) + 1, began_at + 180_000 + stopped, {}, None)
    return timeline_of([*played.commits, flag], 10**9, 0), table.turn, began_at


def test_a_loss_on_time_comes_with_its_allowance_and_its_outage():
    timeline, turn, began_at = lost_on_time(stopped=12_000)

    [timeout] = timeline.timeouts
    assert (timeout.turn, timeout.seat, timeout.began_at) == (turn.number, turn.seat, began_at)
    assert (timeout.allowed_ms, timeout.stopped_ms, timeline.stopped_ms) == (180_000, 12_000, 12_000)
    assert [(each.kind, each.turn) for each in timeline.entries[-2:]] == [
        ("outage", turn.number),
        ("automatic", turn.number),
    ]


def test_two_tabs_count_once_and_a_late_move_is_measured():
    timeline, turn, began = lost_on_time(stopped=0)
    player = timeline.players[turn.seat]
    seen = [
        ("one", -5_000, "connected"),
        ("two", 10_000, "connected"),
        ("one", 20_000, "closed"),
        ("two", 30_000, "lost"),
        ("three", 179_000, "connected"),
        ("three", 180_400, "refused"),
    ]

    events = [SocketEvent(timeline.table, player, socket, began + at, kind) for socket, at, kind in seen]
    [timeout] = with_sockets(timeline, events).timeouts

    assert (timeout.connected_ms, timeout.late_by_ms) == (31_000, 400)
    assert with_sockets(timeline, []).timeouts[0].connected_ms is None


def test_a_live_table_counts_the_outage_under_way_and_shows_no_tile():
    played = OfflineTable(OKEY, 2, list("abcd")).play(turns=6)

    timeline = timeline_of(played.commits, played.table.turn.stopped + 4000, played.commits[-1].at + 5000)

    assert (timeline.stopped_ms, timeline.timeouts, timeline.entries[-1].kind) == (4000, [], "outage")
    assert {"discarded"} <= {tag for each in timeline.entries for tag in each.events}
    assert not any(word in json.encode(timeline) for word in (b"tile", b"dealt", b"received"))


def delayed(timeline, seat, arrived, answered):
    return SocketEvent(
        timeline.table, timeline.players[seat], "one", answered, "delayed", None, answered - arrived
    )


def test_steps_add_up_to_a_tables_whole_life():
    played = OfflineTable(OKEY, 3, list("abcd")).play(turns=4).play_for_the_absent(everyone=True)
    [ending] = [each for each in played.commits if tagged(each, ["ended"])]

    timeline = timeline_of(played.commits, 0, 0)

    assert sum(astuple(timeline.spent)) == ending.at - played.commits[0].at
    assert timeline.spent.thinking_ms > 0 == timeline.spent.server_ms


def test_a_stopped_clock_is_not_thinking():
    timeline, _, _ = lost_on_time(stopped=12_000)

    assert timeline.steps[-1].spent == TimeSpent(thinking_ms=180_000, stopped_ms=12_000)


def test_a_deadline_that_is_acted_on_late_is_the_servers_delay():
    played = OfflineTable(TAVLA, 1, ["a", "b"]).play(turns=3)
    played.wait(180_700)

    assert timeline_of(played.commits, 0, 0).steps[-1].spent == TimeSpent(thinking_ms=180_000, server_ms=700)


def test_the_computers_time_is_its_own():
    played = OfflineTable(OKEY, 3, list("abcd")).play(turns=2)
    played.send(played.table.turn.seat, Leave())

    *_, now = timeline_of(played.commits, 0, played.commits[-1].at + 900).steps

    assert (now.spent, now.version) == (TimeSpent(computer_ms=900), None)


def test_a_slow_answer_is_taken_from_the_thinking_before_and_after_its_commit():
    timeline, _, _ = lost_on_time(stopped=0)
    *_, moved, following = timeline.steps
    elsewhere = delayed(timeline, moved.seat, following.since + 5000, following.since + 6000)

    slow = with_sockets(
        timeline, [delayed(timeline, moved.seat, moved.until - 200, moved.until + 900), elsewhere]
    )

    assert slow.steps[-2].spent == TimeSpent(thinking_ms=moved.spent.thinking_ms - 200, server_ms=200)
    assert slow.steps[-1].spent == TimeSpent(thinking_ms=179_100, server_ms=900)


def test_a_slow_append_counts_though_its_command_seems_to_arrive_after_its_commit():
    timeline, _, _ = lost_on_time(stopped=0)
    moved = timeline.steps[-2]

    slow = with_sockets(timeline, [delayed(timeline, moved.seat, moved.until + 1, moved.until + 801)])

    assert slow.spent.server_ms == 800


def test_a_move_that_waits_in_an_outage_counts_once():
    timeline, turn, began = lost_on_time(stopped=12_000)

    slow = with_sockets(timeline, [delayed(timeline, turn.seat, began + 1000, began + 15_000)])

    assert slow.steps[-1].spent == TimeSpent(thinking_ms=178_000, server_ms=2000, stopped_ms=12_000)
