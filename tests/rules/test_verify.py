"""Each kind of thing in a record is altered in turn, and the rules alone name it."""

import json
import random
from contextlib import suppress
from copy import deepcopy
from functools import reduce
from operator import getitem

import jsonschema
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from kahvehane.signing import public_key
from kahvehane.table.commands import Ready, Return
from kahvehane_audit import Unreadable, verify
from kahvehane_gateway.api.description import record_schema
from kahvehane_okey.rules import OKEY, Leave
from kahvehane_tavla.rules import TAVLA, AnswerOffer, OfferResignation, ResignGame, ResignMatch, plays
from tests.support.chronicle import SIGNING_KEY, Chronicle

KEYS = [public_key(SIGNING_KEY)]
TAVLA_RECORD = Chronicle(length=3).play().revealed().record()
OKEY_RECORD = Chronicle(OKEY).play().revealed().record()


def fault_in(record, keys=None):
    return verify(json.dumps(record).encode(), keys).fault


def found(record, kind):
    """Each event of a type, with its commit."""
    return [
        (c, each["event"]) for c in record["commits"] for each in c["events"] if each["event"]["type"] == kind
    ]


def nth(record, kind, n):
    return found(record, kind)[n][1]


def renumber(record):
    for version, commit in enumerate(record["commits"], 1):
        commit["version"] = version


def a_die(record):
    dice = nth(record, "rolled", 3)["dice"]
    dice[0] = dice[0] % 6 + 1


def a_move(record):
    nth(record, "played", 4)["moves"][0][0] = 2


def a_wasted_die(record):
    nth(record, "played", 0)["moves"].pop()


def a_time(record):
    found(record, "played")[6][0]["time"] += 7


def a_reserve(record):
    nth(record, "time_charged", 2)["reserve"] += 1000


def a_late_move(record):
    found(record, "played")[1][0]["time"] += 180_000


def a_score(record):
    nth(record, "game_won", 0)["points"] += 1


def the_winner(record):
    nth(record, "ended", 0)["outcome"]["ranks"].reverse()


def the_seed(record):
    record["fairness"]["seed"] = nth(record, "revealed", 0)["seed"] = "0" * 64


def a_contribution(record):
    nth(record, "contributed", 0)["contribution"] = "1" * 64


def a_dropped_turn(record):
    record["commits"].remove(found(record, "played")[5][0])


def a_dropped_turn_renumbered(record):
    a_dropped_turn(record)
    renumber(record)


def swapped_turns(record):
    one, other = (found(record, "played")[n][0] for n in (2, 3))
    one["events"], other["events"] = other["events"], one["events"]


def a_lost_ending(record):
    del record["commits"][-2:]


def the_listed_rolls(record):
    record["fairness"]["rolls"][2][0] += 1


def the_stated_outcome(record):
    record["outcome"]["scores"][0] += 1


def a_dealt_tile(record):
    tiles = nth(record, "dealt", 2)["tiles"]
    tiles[0] = "f" if tiles[0] != "f" else "r1"


def a_drawn_tile(record):
    event = nth(record, "received", 0)
    event["tile"] = "f" if event["tile"] != "f" else "r1"


def a_discard(record):
    event = nth(record, "discarded", 0)
    event["tile"] = next(
        tile
        for tile in ("r1", "r2", "r3", "r4", "r5")
        if tile not in nth(record, "dealt", event["seat"])["tiles"]
    )


def an_audience(record):
    next(each for each in found(record, "piled")[0][0]["events"] if each["to"] == "nobody")["to"] = 0


@pytest.mark.parametrize(
    ("record", "alter", "begins"),
    [
        (TAVLA_RECORD, a_die, "turn 5: luck: rolled has dice"),
        (TAVLA_RECORD, a_move, "turn 5: move: cannot play"),
        (TAVLA_RECORD, a_wasted_die, "turn 1: move: every die"),
        (TAVLA_RECORD, a_time, "turn 7: clock: time_charged has used"),
        (TAVLA_RECORD, a_reserve, "turn 3: clock: time_charged has reserve"),
        (TAVLA_RECORD, a_late_move, "turn 2: clock: this came at"),
        (TAVLA_RECORD, a_score, "score: game_won has points"),
        (TAVLA_RECORD, the_winner, "score: ended has outcome"),
        (TAVLA_RECORD, the_seed, "seed: the revealed seed is not"),
        (TAVLA_RECORD, a_contribution, "luck: opening_rolled has dice"),
        (TAVLA_RECORD, a_dropped_turn, "turn 6: order: commit 11 stands where commit 10"),
        (TAVLA_RECORD, a_dropped_turn_renumbered, "turn 6: move: it is seat"),
        (TAVLA_RECORD, swapped_turns, "turn 3: move: it is seat"),
        (TAVLA_RECORD, a_lost_ending, "order: the record stops before"),
        (TAVLA_RECORD, the_listed_rolls, "summary: fairness.rolls[2][0]"),
        (TAVLA_RECORD, the_stated_outcome, "summary: outcome.scores is"),
        (OKEY_RECORD, a_dealt_tile, "turn 1: luck: dealt has tiles"),
        (OKEY_RECORD, a_drawn_tile, "luck: received has tile"),
        (OKEY_RECORD, a_discard, "turn 1: move: that tile is not on your rack"),
        (OKEY_RECORD, an_audience, "secrecy: piled was shown to 0"),
    ],
    ids=lambda each: getattr(each, "__name__", ""),
)
def test_an_alteration_is_named_without_the_signature(record, alter, begins):
    assert fault_in(record) is None
    alter(altered := deepcopy(record))

    assert begins in str(fault_in(altered))


def test_a_legal_but_different_last_move_fails_only_with_the_key():
    match = Chronicle(seed=2).play(turns=3)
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
    match = Chronicle(clock="1d").play(turns=2)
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
    hand = Chronicle(OKEY).play(turns=3)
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
    table = Chronicle(OKEY if game == "okey" else TAVLA).play(turns=3)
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
    short = Chronicle().play(turns=4)
    short.send(0, ResignMatch())
    record = short.revealed().record()
    validator.validate(record)
    validator.validate(OKEY_RECORD | {"commits": OKEY_RECORD["commits"][:12]})

    nth(record, "rolled", 0)["dice"] = "6-5"

    assert not validator.is_valid(record)
