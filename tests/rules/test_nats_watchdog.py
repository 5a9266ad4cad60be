import pytest

from kahvehane_ops.local_servers.nats_watchdog import Meta, Peer, unheard

SECOND = 10**9


@pytest.mark.parametrize(
    ("peers", "mute"),
    [
        ([Peer("b", SECOND), Peer("c", SECOND)], set()),
        ([Peer("b", SECOND)], {"c"}),
        ([Peer("b", SECOND), Peer("c", 0)], {"c"}),
        ([Peer("b", 20 * SECOND), Peer("c", SECOND)], {"b"}),
    ],
    ids=["all well", "never joined", "known but never heard", "silent since its restart"],
)
def test_a_node_that_is_up_and_that_the_leader_does_not_hear_is_named(peers, mute):
    assert unheard({"a": Meta("a", peers), "b": Meta("a"), "c": Meta("a")}) == mute


def test_with_no_leader_all_are_named_unless_one_is_still_starting():
    assert unheard({"a": Meta(), "b": Meta(), "c": Meta()}) == {"a", "b", "c"}
    assert unheard({"a": Meta(), "b": Meta(), "c": None}) == set()
