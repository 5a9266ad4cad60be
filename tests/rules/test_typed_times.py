from datetime import datetime
from zoneinfo import ZoneInfo

import click
import pytest

from kahvehane_cli.options import Time, parse_time

NOW = datetime(2027, 1, 2, 0, 30, tzinfo=ZoneInfo("Europe/Istanbul"))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("00:10", "2027-01-02T00:10:00+03:00"),
        ("21:03", "2027-01-01T21:03:00+03:00"),
        ("9.03", "2027-01-01T09:03:00+03:00"),
        ("21:03:15 utc", "2027-01-01T21:03:15+00:00"),
        ("22:00Z", "2026-12-31T22:00:00+00:00"),
        ("today 21:03", "2027-01-02T21:03:00+03:00"),
        ("Yesterday  0:10", "2027-01-01T00:10:00+03:00"),
        ("2026-07-01 21:03", "2026-07-01T21:03:00+03:00"),
        ("2026-07-01 21:03 -05:00", "2026-07-01T21:03:00-05:00"),
        ("2026-07-01T18:03:07.250000Z", "2026-07-01T18:03:07.250000+00:00"),
    ],
)
def test_a_time_is_read_as_people_and_logs_write_it(typed, meant):
    assert parse_time(typed, NOW).isoformat() == meant


@pytest.mark.parametrize("typed", ["", "21", "25:00", "21:60", "2027-02-30 10:00", "2027-01-01", "9:03+99"])
def test_what_is_no_time_is_refused_with_an_example(typed):
    with pytest.raises(click.BadParameter, match="such as 21:03"):
        Time().convert(typed, None, None)


def test_the_zone_is_the_sites(monkeypatch):
    monkeypatch.setenv("KAHVEHANE_TIMEZONE", "Europe/Berlin")

    assert Time().convert("2026-07-01 21:03", None, None).isoformat() == "2026-07-01T21:03:00+02:00"
