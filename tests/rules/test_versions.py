"""Rules, options, events and snapshots can change, and earlier tables stay valid."""

import json
from copy import copy

import pytest
from msgspec import Raw, ValidationError
from msgspec.json import encode
from msgspec.structs import replace

from kahvehane.log.commit import NewerFormat
from kahvehane.log.fold import replay
from kahvehane.log.snapshot import UnreadableSnapshot, is_of_another_version, read_snapshot, read_table
from kahvehane.log.upcast import read_events
from kahvehane.records.table import decode_record, record_of
from kahvehane.table.versions import LIFECYCLE
from kahvehane_audit import Unreadable, verify
from kahvehane_tavla.rules import TAVLA, ResignMatch, options
from tests.support.offline_table import OfflineTable
from tests.support.release import records


class LaterOptions(options.Options, frozen=True):
    jacoby: bool = False


def later_tavla(**attributes):
    game = copy(TAVLA)
    vars(game).update(attributes)
    return game


def short_match(game=TAVLA, **chosen):
    match = OfflineTable(game, **chosen).play(turns=3)
    match.send(0, ResignMatch())
    return match.revealed()


def test_a_table_records_both_versions_when_it_opens():
    setup = short_match(later_tavla(rules_version=3)).record()["setup"]

    assert (setup["rules"], setup["lifecycle"]) == (3, LIFECYCLE)


def test_a_table_that_recorded_none_has_version_1():
    setup = decode_record(TAVLA, records()["tavla-played"]).setup

    assert (setup.rules, setup.lifecycle) == (1, 1)


def test_a_table_of_later_rules_is_neither_played_nor_judged_by_these():
    match = short_match(later_tavla(rules_version=2))

    with pytest.raises(NewerFormat, match="version 2 of tavla"):
        read_snapshot(TAVLA, match.commits[-1])
    with pytest.raises(NewerFormat, match="version 2 of tavla"):
        list(replay(TAVLA, match.commits))
    with pytest.raises(Unreadable, match="version 2 of tavla"):
        verify(json.dumps(match.record()).encode())


def test_an_option_added_later_leaves_earlier_records_valid(monkeypatch):
    monkeypatch.setattr(options, "Options", LaterOptions)

    assert verify(records()["tavla-played"]).fault is None
    assert verify(json.dumps(short_match(jacoby=True).record()).encode()).fault is None


def with_old_rolls(commit):
    """As if `dice` had once been called `zar`."""
    entries = [
        replace(each, event=Raw(bytes(each.event).replace(b'"dice"', b'"zar"'))) for each in commit.events
    ]
    return replace(commit, events=tuple(entries))


def rename_zar(stored):
    return {("dice" if name == "zar" else name): value for name, value in stored.items()}


def test_old_events_are_brought_up_to_date_as_they_are_read_and_the_record_keeps_their_bytes():
    game = later_tavla(upcasters={"rolled": rename_zar, "opening_rolled": rename_zar})
    today = short_match().commits
    stored = list(map(with_old_rolls, today))
    record = encode(record_of(game, stored))

    assert list(replay(game, stored)) == list(replay(TAVLA, today))
    assert (b'"zar"' in record, b'"dice"' in record) == (True, False)
    assert decode_record(game, record) == decode_record(TAVLA, encode(record_of(TAVLA, today)))
    with pytest.raises(ValidationError, match="dice"):
        read_events(TAVLA, [each.event for commit in stored for each in commit.events])


def test_a_snapshot_of_another_version_is_not_used_though_it_decodes():
    commit, later = short_match().commits[-1], later_tavla(state_version=2)

    with pytest.raises(UnreadableSnapshot):
        read_snapshot(later, commit)
    assert (is_of_another_version(later, commit), is_of_another_version(TAVLA, commit)) == (True, False)
    assert read_table(commit).seed
