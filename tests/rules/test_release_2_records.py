"""Release 2's records still verify. Its data is opened in tests/site/test_release_2.py."""

import pytest

from kahvehane_audit import verify
from kahvehane_audit.tournaments import verify_tournament
from tests.support.release_2 import EXPECTED, KEYS, records


@pytest.mark.parametrize(
    ("kind", "name"), [(kind, name) for kind in ("archived", "ended") for name in EXPECTED[kind]]
)
def test_a_tables_record_verifies(kind, name):
    verdict = verify(records()[EXPECTED[kind][name]], KEYS)

    assert (verdict.fault, verdict.origin_checked) == (None, True)


def test_a_tournaments_record_verifies_with_those_of_its_tables():
    record = records()[EXPECTED["tournaments"]["finished"]]

    assert verify_tournament(record, KEYS, records()) == (4, 4, 0, 0)
