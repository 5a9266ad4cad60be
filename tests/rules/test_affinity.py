"""Gateways agree on a table's referee, and a referee that leaves moves only its own tables."""

from collections import Counter

from kahvehane_gateway.sockets.affinity import RefereeAffinity

TABLES = [f"0-tavla-live-{n}" for n in range(300)]


def choices(*replicas):
    affinity = RefereeAffinity()
    for replica in replicas:
        affinity.note("tavla", replica)
    return {table: affinity.referees_for("tavla", table) for table in TABLES}


def test_gateways_agree_in_whatever_order_they_heard_and_the_tables_are_spread():
    chosen = choices("a", "b", "c")

    assert chosen == choices("c", "a", "b")
    assert min(Counter(first for first, _ in chosen.values()).values()) > 70


def test_a_table_whose_referee_has_gone_goes_to_its_second_choice():
    after = choices("a", "b")

    for table, (first, second) in choices("a", "b", "c").items():
        assert after[table][0] == (second if first == "c" else first)


def test_a_lone_referee_is_not_asked_for_by_name():
    assert choices("a")[TABLES[0]] == []
