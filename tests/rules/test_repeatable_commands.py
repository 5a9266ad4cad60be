"""No player can make a table's log grow without end. The commands are found from each game's own types."""

import importlib.util
import random
from itertools import combinations_with_replacement, count, product
from pathlib import Path

import pytest
from msgspec import inspect
from msgspec.structs import replace

from kahvehane.config import installed
from kahvehane.contracts.referee import OfferRematch, SeatRequest
from kahvehane.log.receipts import MAX_LEAVES, with_receipt
from kahvehane.referee import decisions
from kahvehane.referee.decisions import MAX_PLACE_CHANGES, MAX_REMATCH_OFFERS
from kahvehane.referee.repository import Change, LoadedTable
from kahvehane.refusal import Refused
from kahvehane.table import decide
from kahvehane.table.commands import Cancel, Contribute, LifecycleCommand, Return
from kahvehane.table.draft import Draft
from kahvehane.table.timing import Moment
from kahvehane.table.versions import LIFECYCLE
from kahvehane_okey.rules import OKEY, Leave
from tests.support.offline_table import OfflineTable
from tests.support.pure_table import PureTable, refused

MOST_IN_A_ROW = 100
SAMPLED_MOMENTS = 8
IDS = count()


def load_pig():
    path = Path(__file__).parents[2] / "examples/pig/kahvehane_pig/rules.py"
    spec = importlib.util.spec_from_file_location("pig_rules", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


PIG = load_pig()
GAMES = {name: installed.game(name) for name in installed.game_names()} | {"pig": PIG.PIG}


def after(game, at, change):
    """What the referee stores. Time stands still."""
    draft = Draft(game, at.table, at.state, Moment(0))
    draft.add(change.events)
    luck = random.Random(at.version)
    while draft.luck:
        draft.receive([luck.randrange(bound) for bound in draft.luck.bounds])
    receipts = with_receipt(at.receipts, change.cause, at.version + 1)
    return LoadedTable(0, at.version + 1, 0, draft.table, draft.state, receipts)


def values_of(field, game, at, seat):
    match field.name, field.type:
        case "turn", _:
            return [at.table.turns]
        case "round", _:
            return [at.table.round]
        case "step", _:
            return [getattr(game.needs(at.state), "step", 0)]
        case "contribution", _:
            return [f"{next(IDS):064x}"]
        case "tile", _:
            return sorted(set(at.state.racks[seat]))
        case _, inspect.IntType():
            return range(12)
        case _, inspect.BoolType():
            return [False, True]
        case _, inspect.LiteralType(values):
            return values
        case "moves" | "melds", _:  # found by a game's own player, in `moments`
            return [()]
    assert not field.required, f"say which values a command's {field.name} can have"
    return [field.default]


def kinds_of_request(game):
    """By name: from a table and a seat to decisions that may be refused."""

    def commands(kind):
        def requests(at, seat):
            if not at.table.round and not issubclass(kind.cls, LifecycleCommand):
                return
            for values in product(*(values_of(field, game, at, seat) for field in kind.fields)):
                sent = kind.cls(**{field.name: each for field, each in zip(kind.fields, values, strict=True)})
                player = at.table.seats[seat].player
                yield lambda: decisions.command(game, at, player, str(next(IDS)), sent)  # noqa: B023

        return requests

    def places(at, seat):
        for place in [None, *range(at.table.setup.seats)]:
            call = SeatRequest("table", at.table.seats[seat].player, place=place)
            yield lambda: decisions.seating(at, call)  # noqa: B023

    def rematches(at, seat):
        earlier = (at.table.rematch.table,) if at.table.rematch else ()
        offer = OfferRematch("table", at.table.seats[seat].player, str(next(IDS)), earlier)
        if at.table.outcome:
            yield lambda: decisions.rematch_offer(at, offer)

    def departures(at, seat):
        player = at.table.seats[seat].player
        yield lambda: Change(decide.decline(at.table, player))

    kinds = inspect.type_info(LifecycleCommand | game.command_type).types
    return {kind.tag: commands(kind) for kind in kinds} | {
        "place": places,
        "rematch": rematches,
        "decline": departures,
    }


def first_change(requests):
    for decision in requests:
        try:
            if (change := decision()).events:
                return change
        except Refused:
            pass
    return None


def is_endless(game, at, seat, one, other):
    """The seat alone sends these two kinds of request, by turns where it can."""
    for _ in range(MOST_IN_A_ROW):
        if not (change := first_change(one(at, seat)) or first_change(other(at, seat))):
            return False
        at = after(game, at, change)
        one, other = other, one
    return True


def moments(game, lifecycle, **options):
    """A table as each player sits down, at its first turn, here and there in a match, and at its end."""
    bench = PureTable(game, lifecycle=lifecycle, **options)
    for seat in range(bench.table.setup.seats):
        bench.sit(f"player {seat}")
        yield bench.table, bench.state
    for seat in range(bench.table.setup.seats):
        bench.send(seat, Contribute(f"{seat:064x}"))
    yield bench.table, bench.state
    if game.name in installed.game_names():
        played = OfflineTable(game, **options)
        for turns in range(2, 5 * SAMPLED_MOMENTS, 5):
            table = played.play(turns).table
            yield replace(table, setup=replace(table.setup, lifecycle=lifecycle)), played.state
    ended = PureTable(game, lifecycle=lifecycle, **options)
    ended.sit("player 0")
    ended.send(0, Cancel())
    yield ended.table, ended.state


def endless_requests(game, lifecycle=LIFECYCLE, **options):
    kinds = kinds_of_request(game)
    return {
        (one, other)
        for table, state in moments(game, lifecycle, **options)
        for seat in {len(table.seats) - 1, table.turn.seat if table.turn else 0}
        for one, other in combinations_with_replacement(kinds, 2)
        if is_endless(game, LoadedTable(0, 1, 0, table, state, {}), seat, kinds[one], kinds[other])
    }


@pytest.mark.parametrize("name", GAMES)
def test_no_request_or_pair_of_requests_can_be_repeated_without_end(name):
    assert endless_requests(GAMES[name]) == set()


@pytest.mark.parametrize("lifecycle", range(1, LIFECYCLE + 1))
def test_a_table_of_partners_has_the_limits_under_every_version_of_the_lifecycle(lifecycle):
    assert endless_requests(OKEY, lifecycle, partners=True) == set()


def test_the_search_finds_a_command_that_has_no_limit():
    class HoldingForEver(PIG.Pig):
        def decide(self, state, seat, command):
            return [PIG.Held(1 - seat)] if isinstance(command, PIG.Hold) else []

    assert ("hold", "hold") in endless_requests(HoldingForEver())


def three_of_four_seated():
    bench = PureTable(OKEY, partners=True)
    for player in ("host", "restless", "calm"):
        bench.sit(player)
    return LoadedTable(0, 1, 0, bench.table, bench.state, {})


def moved(at, player):
    call = SeatRequest("table", player, place=at.table.places_for(player)[1])
    return after(OKEY, at, decisions.seating(at, call))


def test_the_limit_on_places_falls_on_its_sender_alone_and_costs_no_leaves():
    at = three_of_four_seated()
    for _ in range(MAX_PLACE_CHANGES):
        at = moved(at, "restless")

    with refused("too_many_place_changes"):
        moved(at, "restless")
    at = moved(at, "calm")
    at = after(OKEY, at, decisions.seating(at, SeatRequest("table", "last")))
    players = [seat.player for seat in at.table.seats]
    for player in players:
        at = after(OKEY, at, decisions.command(OKEY, at, player, "mine", Contribute("0" * 64)))
    for player, _, sent in product(players, range(MAX_LEAVES), [Leave(), Return()]):
        at = after(OKEY, at, decisions.command(OKEY, at, player, str(next(IDS)), sent))
    with refused("too_many_leaves"):
        decisions.command(OKEY, at, "restless", "once more", Leave())


def test_the_limit_on_offers_of_a_rematch_falls_on_its_sender_alone():
    at = three_of_four_seated()
    at = after(OKEY, at, decisions.command(OKEY, at, "host", "close", Cancel()))

    def offer(player):
        earlier = (at.table.rematch.table,) if at.table.rematch else ()
        return decisions.rematch_offer(at, OfferRematch("table", player, str(next(IDS)), earlier))

    for _ in range(MAX_REMATCH_OFFERS):
        assert offer("restless").events
        at = after(OKEY, at, offer("restless"))

    assert not offer("restless").events
    assert offer("calm").events
