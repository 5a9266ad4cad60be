"""Forged records, which `kahvehane verify` and the browser's verifier must both refuse."""

from collections.abc import Callable
from copy import deepcopy
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from kahvehane.records.signing import canonical, public_key
from kahvehane_okey.rules import OKEY
from kahvehane_okey.rules.yuzbir import YUZBIR
from kahvehane_tavla.rules.backgammon import BACKGAMMON
from tests.support.finishes import match_with_a_finish
from tests.support.offline_table import SIGNING_KEY, OfflineTable

KEYS = [public_key(SIGNING_KEY)]
TAVLA_RECORD = OfflineTable(length=3).play().revealed().record()
OKEY_RECORD = OfflineTable(OKEY).play().revealed().record()
YUZBIR_RECORD = OfflineTable(YUZBIR, hands=3).play().revealed().record()
CUBE_RECORD = OfflineTable(BACKGAMMON, 1, length=11).play().revealed().record()
FINISHED_RECORD = match_with_a_finish(8).record()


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


def the_winner_everywhere(record):
    the_winner(record)
    record["outcome"]["ranks"].reverse()


def the_last_move(record):
    nth(record, "played", -1)["moves"][0][0] = 24


def all_play(record):
    """What is left goes straight from the contributions to the result."""
    kept = {"opened", "seated", "filled", "contributed", "ended", "revealed"}
    for commit in record["commits"]:
        commit["events"] = [each for each in commit["events"] if each["event"]["type"] in kept]
    record["commits"] = [commit for commit in record["commits"] if commit["events"]]
    record["fairness"]["rolls"].clear()
    renumber(record)


def a_player_in_the_heading(record):
    record["seats"][0]["player"] = "somebody else"


def the_cost_of_a_finish(record):
    nth(record, "finished", 0)["cost"] = 2


def an_okey_winner(record):
    record["outcome"]["ranks"] = nth(record, "ended", 0)["outcome"]["ranks"] = [1, 2, 2, 2]


def an_opening_that_is_too_small(record):
    del nth(record, "laid", 0)["melds"][1:]


def a_penalty(record):
    nth(record, "discarded", 0)["penalty"] = "playable_discarded"


def the_points_of_a_hand(record):
    nth(record, "hand_scored", 0)["scores"][0]["points"] -= 1


def the_cubes_value(record):
    nth(record, "doubled", 0)["value"] = 4


def the_taker(record):
    nth(record, "double_taken", 0)["seat"] ^= 1


def the_price_of_a_drop(record):
    next(event for _, event in found(record, "game_won") if event["how"] == "dropped")["points"] += 1


def a_roll_with_no_choice(record):
    commit, _ = found(record, "roll_chosen")[0]
    del commit["events"][0]


class Forgery(NamedTuple):
    sound: dict
    alter: Callable
    says: str
    """What the command says, with no key."""
    kind: str | None
    """The browser's fault, even if the site signs the forgery. None where only the signature tells it."""

    def record(self):
        self.alter(altered := deepcopy(self.sound))
        return altered

    def signed_by_the_site(self):
        record = self.record()
        signature = Ed25519PrivateKey.from_private_bytes(SIGNING_KEY).sign(canonical(record))
        record["signature"]["value"] = signature.hex()
        return record


FORGERIES = [
    Forgery(TAVLA_RECORD, a_die, "turn 5: luck: rolled has dice", "roll 5"),
    Forgery(TAVLA_RECORD, a_move, "turn 5: move: cannot play", "move 5"),
    Forgery(TAVLA_RECORD, a_wasted_die, "turn 1: move: every die", "move 1"),
    Forgery(TAVLA_RECORD, the_last_move, "move: cannot play", "move"),
    Forgery(TAVLA_RECORD, a_time, "turn 7: clock: time_charged has used", None),
    Forgery(TAVLA_RECORD, a_reserve, "turn 3: clock: time_charged has reserve", None),
    Forgery(TAVLA_RECORD, a_late_move, "turn 2: clock: this came at", None),
    Forgery(TAVLA_RECORD, a_score, "score: game_won has points", "move"),
    Forgery(TAVLA_RECORD, the_winner, "score: ended has outcome", "result"),
    Forgery(TAVLA_RECORD, the_winner_everywhere, "score: ended has outcome", "result"),
    Forgery(TAVLA_RECORD, all_play, "order: ", "result"),
    Forgery(TAVLA_RECORD, the_seed, "seed: the revealed seed is not", "seed"),
    Forgery(TAVLA_RECORD, a_contribution, "luck: opening_rolled has dice", "summary"),
    Forgery(TAVLA_RECORD, a_dropped_turn, "turn 6: order: commit 11 stands where commit 10", "roll"),
    Forgery(TAVLA_RECORD, a_dropped_turn_renumbered, "turn 6: move: it is seat", "roll"),
    Forgery(TAVLA_RECORD, swapped_turns, "turn 3: move: it is seat", "roll"),
    Forgery(TAVLA_RECORD, a_lost_ending, "order: the record stops before", "cut"),
    Forgery(TAVLA_RECORD, the_listed_rolls, "summary: fairness.rolls[2][0]", "roll"),
    Forgery(TAVLA_RECORD, the_stated_outcome, "summary: outcome.scores is", "result"),
    Forgery(TAVLA_RECORD, a_player_in_the_heading, "summary: seats", "summary"),
    Forgery(CUBE_RECORD, a_die, "luck: rolled has dice", "roll"),
    Forgery(CUBE_RECORD, the_cubes_value, "doubled has value", "move"),
    Forgery(CUBE_RECORD, the_taker, "move: it is seat", "move"),
    Forgery(CUBE_RECORD, the_price_of_a_drop, "score: game_won has points", "move"),
    Forgery(CUBE_RECORD, a_roll_with_no_choice, "turn 2: ", "move 2"),
    Forgery(OKEY_RECORD, a_dealt_tile, "turn 1: luck: dealt has tiles", "deal 1"),
    Forgery(OKEY_RECORD, a_drawn_tile, "luck: received has tile", "draw 1"),
    Forgery(OKEY_RECORD, a_discard, "turn 1: move: that tile is not on your rack", "draw 1"),
    Forgery(OKEY_RECORD, an_audience, "secrecy: piled was shown to 0", None),
    Forgery(OKEY_RECORD, an_okey_winner, "score: ended has outcome", "result"),
    Forgery(FINISHED_RECORD, the_cost_of_a_finish, "finished has cost", "move"),
    Forgery(YUZBIR_RECORD, a_drawn_tile, "luck: received has tile", "draw 1"),
    Forgery(YUZBIR_RECORD, an_opening_that_is_too_small, "move: an opening needs", "move"),
    Forgery(YUZBIR_RECORD, a_penalty, "discarded has penalty", "move 1"),
    Forgery(YUZBIR_RECORD, the_points_of_a_hand, "hand_scored has scores", "move"),
]
