"""Which outside copy is restored, whose store it is, and what the doctor says of it."""

from datetime import UTC, datetime, timedelta

import pytest
from click import ClickException
from msgspec.structs import replace

from kahvehane.config.settings import BadSetting
from kahvehane_ops.offsite.copies import (
    Copy,
    are_anothers,
    choose,
    first_copy_due,
    other_sender,
    with_latest_erasures,
)
from kahvehane_ops.offsite.settings import OffsiteSettings
from kahvehane_ops.offsite.status import Status, read_status, write_status
from kahvehane_ops.server.findings import about_outside_copy

MINUTE = 60_000
SENT = Status("s3://club/copies", sent_at=100 * MINUTE)


def at(hour):
    return datetime(2027, 1, 1, hour, tzinfo=UTC)


def sent_by(sites):
    """A letter for each hour from midnight."""
    return [Copy(f"{site}{hour}", at(hour), site, ["key"]) for hour, site in enumerate(sites)]


@pytest.mark.parametrize(
    ("sites", "hour", "site", "chosen"),
    [
        ("aaa", None, None, "a2"),
        ("aaa", 1, None, "a1"),
        ("aabb", None, None, "b3"),  # b was restored from a
        ("aabb", 1, None, "a1"),
        ("aabab", 1, None, "a1"),
        ("aabab", None, "a", "a3"),
    ],
)
def test_the_last_copy_before_the_time_is_chosen(sites, hour, site, chosen):
    assert choose(sent_by(sites), hour and at(hour), site, now=at(23)).id == chosen


@pytest.mark.parametrize(
    ("copies", "time", "site", "words"),
    [
        ([], None, None, "no copy yet"),
        (sent_by("aaa")[1:], at(0), None, "the oldest is of 2027-01-01 01:00:00 UTC"),
        (sent_by("aab"), None, "c", "a from 2027-01-01 00:00:00 UTC to 2027-01-01 01:00:00 UTC"),
        (sent_by("aabab"), None, None, "Choose one with --site"),
        (sent_by("aabaa"), None, None, "Choose one with --site"),
    ],
)
def test_no_copy_is_guessed_at(copies, time, site, words):
    with pytest.raises(ClickException, match=words):
        choose(copies, time, site, now=at(23))


def test_a_copy_that_a_wrong_clock_dated_in_the_future_does_not_pass_for_the_newest():
    copies = sent_by("aaaa")
    now = at(2) + timedelta(minutes=30)

    with pytest.raises(ClickException, match="03:00:00 UTC, which has not come yet"):
        choose(copies, None, None, now)
    assert choose(copies, now, None, now).id == "a2"
    assert [each.id for each in with_latest_erasures(copies, now)] == ["a2", "a3"]
    assert choose(copies, None, None, now=at(3) - timedelta(minutes=1)).id == "a3"


def test_a_store_is_a_sites_own_if_it_is_empty_or_has_its_id_or_its_signing_key():
    assert not are_anothers([], "new", {"other"})
    assert not are_anothers(sent_by("a"), "a", {"other"})
    assert not are_anothers(sent_by("a"), "restored", {"key", "added"})
    assert are_anothers(sent_by("a"), "new", {"other"})


def test_a_restored_sites_first_copy_waits_until_the_last_site_has_missed_two_runs():
    assert first_copy_due(sent_by("aa"), "b", 300) == at(1) + timedelta(minutes=10, seconds=10)
    assert first_copy_due(sent_by("aba"), "b", 300) is None
    assert first_copy_due([], "b", 300) is None


@pytest.mark.parametrize("url", ["s3:/club/copies", "s3:club", "S3://club", "s3://", "sftp:host:/copies"])
def test_a_mistyped_store_is_not_taken_for_a_folder(url):
    with pytest.raises(BadSetting, match="must be a folder or s3://bucket/prefix"):
        OffsiteSettings(backup_url=url).check_store()


def test_a_second_sender_is_one_that_has_sent_since_this_sites_last_copy():
    found = [other_sender(sent_by(sites), "b") for sites in ("", "aa", "aab", "aaba", "aabab")]

    assert found == [None, None, None, "a", None]


@pytest.mark.parametrize(
    ("status", "minute", "words"),
    [
        (Status(""), 0, "no copy is sent off this machine"),
        (Status(SENT.url), 0, "no copy has reached"),
        (SENT, 117, "is 0:17:00 old"),
        (replace(SENT, failure="Access Denied"), 101, "Access Denied"),
        (replace(SENT, check_failure="a pack is missing"), 101, "a pack is missing"),
        (replace(SENT, other_sender="f00d"), 101, "the site f00d sends there too"),
    ],
)
def test_the_doctor_and_the_alert_complain_of_no_copy_a_late_one_and_a_failing_store(status, minute, words):
    finding = about_outside_copy(status, 300, False, minute * MINUTE)

    assert finding.advice
    assert words in finding.found + finding.advice
    assert not status.is_well(300, minute * MINUTE)


def test_a_recent_copy_is_well_unless_it_is_on_the_sites_own_disk():
    assert about_outside_copy(SENT, 300, False, 115 * MINUTE).advice is None
    assert about_outside_copy(SENT, 300, True, 101 * MINUTE).advice


def test_a_copy_in_the_last_store_does_not_count_for_a_new_one(tmp_path):
    write_status(tmp_path, SENT)

    assert (read_status(tmp_path, SENT.url), read_status(tmp_path, "/mnt/new").sent_at) == (SENT, None)


@pytest.mark.parametrize("saved", [b"%s", b"%s\r\n", b"\xef\xbb\xbf%s\n", b"  %s \n\n"])
def test_a_key_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "key").write_bytes(saved % (b"ab" * 32))

    assert OffsiteSettings(backup_key_file=str(tmp_path / "key")).key() == "ab" * 32


@pytest.mark.parametrize("saved", ["", "short", "ab" * 32 + "\n" + "cd" * 32])
def test_a_key_that_is_short_or_of_several_lines_is_refused(tmp_path, saved):
    (tmp_path / "key").write_text(saved)

    with pytest.raises(BadSetting, match="is no backup key"):
        OffsiteSettings(backup_key_file=str(tmp_path / "key")).key()
