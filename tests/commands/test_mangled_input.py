"""Seeded property tests of what people hand to the commands that need no server."""

import json

import pytest
from hypothesis import HealthCheck, given, settings

from kahvehane.records.signing import public_key
from kahvehane_audit import Unreadable, verify
from kahvehane_okey.rules import OKEY
from tests.support.mangling import mangled
from tests.support.offline_table import SIGNING_KEY, OfflineTable
from tests.support.site import kahvehane
from tests.support.vectors import vectors

RECORDS = [OfflineTable(length=1).play().revealed().record(), OfflineTable(OKEY).play().revealed().record()]
TAVLA_LINES = [
    {key: each[key] for key in ("id", "mover", "opponent", "dice")} | {"away": [2, 3]}
    for each in vectors("tavla-plays")[:40]
]
OKEY_LINES = [
    {key: each[key] for key in ("id", "indicator", "tiles")} | {"discards": ["k9"], "offered": "b2"}
    for each in vectors("okey-hands")[:40]
]
many = settings(max_examples=250, suppress_health_check=list(HealthCheck))


def verdict_on(data):
    try:
        return "unsound" if verify(data, [public_key(SIGNING_KEY)]).fault else "sound"
    except Unreadable:
        return "unreadable"


def test_a_mangled_record_is_unreadable_or_unsound_unless_it_says_the_same():
    verdicts = set()

    @many
    @given(mangled(RECORDS))
    def check(data):
        verdicts.add(verdict := verdict_on(data))
        assert verdict != "sound" or json.loads(data) in RECORDS

    check()

    assert verdicts >= {"unreadable", "unsound"}
    assert [verdict_on(json.dumps(each).encode()) for each in RECORDS] == ["sound", "sound"]


@pytest.mark.parametrize(
    ("command", "examples"),
    [
        ("tavla plays", TAVLA_LINES),
        ("tavla choose --level medium", TAVLA_LINES),
        ("okey check", OKEY_LINES),
        ("okey choose --level hard", OKEY_LINES),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_every_mangled_line_gets_one_answer(command, examples):
    lines = []
    many(given(mangled(examples))(lambda line: lines.append(b"".join(line.splitlines()))))()
    lines = [line for line in lines if line.decode(errors="replace").strip()]

    done = kahvehane(*command.split(), input=b"\n".join(lines))

    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode, done.stderr, len(answers)) == (1, b"", len(lines))
    assert {"error" in each for each in answers} == {True, False}
