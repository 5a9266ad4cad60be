"""Each kind of thing in a record is altered in turn, and the rules alone name it."""

import json
import random
from contextlib import suppress
from functools import reduce
from operator import getitem

import jsonschema
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from kahvehane.table.commands import Ready, Return
from kahvehane_audit import Unreadable, verify
from kahvehane_gateway.http.description import record_schema
from kahvehane_okey.rules import OKEY, Leave
from kahvehane_tavla.rules import TAVLA, AnswerOffer, OfferResignation, ResignGame, ResignMatch, plays
from tests.support.forgeries import FORGERIES, KEYS, OKEY_RECORD, TAVLA_RECORD, found, nth
from tests.support.offline_table import OfflineTable


def fault_in(record, keys=None):
    return verify(json.dumps(record).encode(), keys).fault


@pytest.mark.parametrize("forgery", FORGERIES, ids=lambda each: each.alter.__name__)
def test_an_alteration_is_named_without_the_signature(forgery):
    assert fault_in(forgery.sound) is None
    assert forgery.says in str(fault_in(forgery.record()))


def test_a_legal_but_different_last_move_fails_only_with_the_key():
    match = OfflineTable(seed=2).play(turns=3)
    board, dice = match.state.board(match.state.mover), match.state.dice
    match.play(turns=4).send(0, ResignMatch())
    record = match.revealed().record()
    last = nth(record, "played", -1)
    assert fault_in(record, KEYS) is None

    last["moves"] = next(
        each for each in json.loads(json.dumps([*plays(board, dice).values()])) if each != last["moves"]
    )

    assert fault_in(record) is None
    assert str(fault_in(record, KEYS)) == "signature: this is not what the site signed"


def test_another_key_or_no_signature_is_named():
    assert "another key" in str(fault_in(TAVLA_RECORD, ["0" * 64]))
    assert "not signed" in str(fault_in({k: v for k, v in TAVLA_RECORD.items() if k != "signature"}, KEYS))


def test_the_signature_is_over_the_documented_encoding():
    signature, rest = OKEY_RECORD["signature"], {k: v for k, v in OKEY_RECORD.items() if k != "signature"}
    key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(signature["key"]))

    assert (
        key.verify(
            bytes.fromhex(signature["value"]),
            json.dumps(rest, sort_keys=True, separators=(",", ":")).encode(),
        )
        is None
    )


def test_offers_resignations_reminders_and_timeouts_are_sound():
    match = OfflineTable(clock="1d").play(turns=2)
    for number, accept in ((1, False), (2, True)):
        match.send(0, OfferResignation(1, number))
        match.send(1, AnswerOffer(1, number, accept))
    for seat in (0, 1):
        match.send(seat, Ready(1))
    match.send(1, ResignGame(2))
    for hours in (1, 19, 6):
        match.wait(hours * 3_600_000)
    record = match.revealed().record()

    assert (record["outcome"]["reason"], len(found(record, "reminded")), fault_in(record, KEYS)) == (
        "timeout",
        1,
        None,
    )


def test_automatic_play_and_a_seat_that_changes_hands_are_sound():
    hand = OfflineTable(OKEY).play(turns=3)
    hand.wait(100_000)
    for command in (Leave(), Return(), Leave()):
        hand.send(hand.table.turn.seat, command)
    record = hand.play().revealed().record()

    assert (len(found(record, "returned")), fault_in(record, KEYS)) == (2, None)


def test_how_a_file_was_saved_makes_no_difference():
    pretty = json.dumps(TAVLA_RECORD, indent=2, sort_keys=True).replace("\n", "\r\n")

    assert verify(f"\ufeff{pretty}\r\n".encode(), KEYS) == verify(json.dumps(TAVLA_RECORD).encode(), KEYS)
    assert verify(pretty.encode(), KEYS).origin_checked


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (json.dumps(TAVLA_RECORD).encode()[:5000], "cut short"),
        (b"", "empty"),
        (b"\x89PNG\r\n", "not JSON"),
        (b"[1, 2]", "not a record"),
        (b'{"x":' + b"[" * 100_000, "not JSON|cut short"),
        (json.dumps(TAVLA_RECORD | {"format": 2}).encode(), "format 2"),
        (json.dumps(TAVLA_RECORD | {"game": "dama"}).encode(), "dama"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_is_no_record_gets_one_line(data, reason):
    with pytest.raises(Unreadable, match=reason) as caught:
        verify(data)
    assert "\n" not in str(caught.value)


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(each, (*path, key))
    yield path


@pytest.mark.parametrize("game", ["tavla", "okey"])
def test_no_value_anywhere_can_be_changed_unnoticed_or_crash_the_verifier(game):
    table = OfflineTable(OKEY if game == "okey" else TAVLA).play(turns=3)
    if game == "tavla":
        table.send(0, ResignMatch())
    record = table.play().revealed().record()
    chance, paths = random.Random(1), [path for path in leaves(record) if path]
    for *way, key in chance.sample(paths, 300):
        holder = reduce(getitem, way, record)
        kept = holder[key]
        holder[key] = chance.choice(
            [each for each in (-1, 7, 10**30, "", "r14", [], {}, None, True) if each != kept]
        )
        with suppress(Unreadable):
            fault_in(record)
            assert fault_in(record, KEYS), (way, key)
        holder[key] = kept


def test_records_match_the_schema_and_a_bad_one_does_not():
    validator = jsonschema.Draft202012Validator(record_schema())
    short = OfflineTable().play(turns=4)
    short.send(0, ResignMatch())
    record = short.revealed().record()
    validator.validate(record)
    validator.validate(OKEY_RECORD | {"commits": OKEY_RECORD["commits"][:12]})

    nth(record, "rolled", 0)["dice"] = "6-5"

    assert not validator.is_valid(record)
