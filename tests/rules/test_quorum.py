"""When a leader's word that it lacks a subject counts."""

import pytest
from msgspec import convert

from kahvehane.log.quorum import StreamInfo

SECOND = 10**9


@pytest.mark.parametrize(
    ("heard_ago", "counts"),
    [
        ([], True),
        ([SECOND, SECOND], True),
        ([SECOND, 60 * SECOND], True),
        ([4 * SECOND, 4 * SECOND], False),
        ([0, 0], False),
        ([SECOND, SECOND, 0, 0], True),
        ([SECOND, 0, 0, 0], False),
    ],
)
def test_only_a_leader_that_has_just_heard_from_a_quorum_proves_an_absence(heard_ago, counts):
    answer = {"state": {}, "cluster": {"replicas": [{"active": each} for each in heard_ago]}}

    assert convert(answer, StreamInfo).proves_absence == counts


@pytest.mark.parametrize("answer", [{"error": {"code": 503}}, {"state": {"subjects": {"table.0.x": 1}}}])
def test_an_error_or_a_message_on_the_subject_proves_no_absence(answer):
    assert not convert(answer, StreamInfo).proves_absence
