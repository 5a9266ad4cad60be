"""The kernel knows no game. This one has four seats, secrets, two steps in a turn and many hands."""

from msgspec import Raw, Struct, json
from msgspec.structs import replace

from kahvehane.log.commit import Commit, entry
from kahvehane.table.commands import TurnCommand
from kahvehane.table.events import Event, Outcome, Setup, TimeCharged
from kahvehane.table.game import Act, Luck, Rest
from kahvehane.table.timing import Timing
from kahvehane_gateway.sockets.listener import Audiences
from tests.support.bench import Bench, refused

HANDS = 3


class Cleared(Event, frozen=True, tag="cleared"):
    pass


class Shuffled(Event, frozen=True, tag="shuffled"):
    pile: tuple[int, ...]


class Drew(Event, frozen=True, tag="drew"):
    seat: int
    tile: int


class Passed(Event, frozen=True, tag="passed"):
    pass


class Step(TurnCommand, frozen=True, tag="step"):
    pass


class Hand(Struct, frozen=True):
    number: int = 0
    pile: tuple[int, ...] = ()
    steps: int = 0


class DrawAndPass:
    """Each seat draws a tile, then passes."""

    settings_type = dict

    def setup(self, options, settings):
        return Setup(4, Timing(turn=30_000, reserve=0, increment=0, no_show=30_000, rest=8000, forced=0), {})

    def start(self, setup):
        return Hand()

    def begin(self, hand):
        return [Cleared()]

    def needs(self, hand):
        if not hand.pile:
            return Luck(f"deal:{hand.number}", (106,) * 4)
        if hand.steps < 8:
            return Act(seat=hand.steps // 2, step=hand.steps % 2)
        return Rest() if hand.number < HANDS else Outcome("played", (1, 1, 1, 1))

    def receive(self, hand, numbers):
        return [Shuffled(tuple(numbers))]

    def decide(self, hand, seat, command):
        return [Passed() if command.step else Drew(seat, hand.pile[seat])]

    def expire(self, hand, seat):
        return [Drew(seat, hand.pile[seat]), Passed()][hand.steps % 2 :]

    def evolve(self, hand, event):
        if isinstance(event, Cleared):
            return Hand(hand.number + 1)
        return (
            replace(hand, pile=event.pile)
            if isinstance(event, Shuffled)
            else replace(hand, steps=hand.steps + 1)
        )

    def audience(self, event):
        return "nobody" if isinstance(event, Shuffled) else event.seat if isinstance(event, Drew) else "all"


def test_one_clock_runs_through_all_the_steps_of_a_turn():
    table = Bench(DrawAndPass()).begin()
    table.wait(10)
    table.send(0, Step(turn=1, step=0))
    table.wait(5)

    with refused("stale"):
        table.send(0, Step(turn=1, step=0))
    assert TimeCharged(0, used=15_000, reserve=0, stopped=0) in table.send(0, Step(turn=1, step=1))
    assert (table.table.turn.number, table.table.turn.seat) == (2, 1)


def test_a_game_may_play_for_the_absent_through_many_hands():
    table = Bench(DrawAndPass()).begin()
    while table.wait(30):
        pass

    assert (table.table.round, table.table.turns, table.table.outcome.reason) == (HANDS, 4 * HANDS, "played")


def test_each_seat_is_sent_only_its_own_secrets_and_always_the_version():
    game = DrawAndPass()
    events = tuple(entry(game, each) for each in (Shuffled((7, 8)), Drew(0, 7), Drew(1, 8)))
    audiences = Audiences(Commit(1, "table", 9, 0, 0, events, None, snapshot=Raw(b'"secret"')))

    def sent(seat):
        return json.decode(audiences.frame_for(seat))

    assert sent(0)["events"] == [{"type": "drew", "seat": 0, "tile": 7}]
    assert sent(1)["events"] == [{"type": "drew", "seat": 1, "tile": 8}]
    assert sent(2) == sent(None) == {"type": "commit", "version": 9, "time": 0, "events": []}
