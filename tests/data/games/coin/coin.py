"""Seat 0 calls a coin, and wins if it is right. This uses only what the first release offered."""

from msgspec import Struct
from msgspec.structs import replace

from kahvehane.referee import referee
from kahvehane.runtime.service import running
from kahvehane.table.commands import TurnCommand
from kahvehane.table.events import Event, Outcome, Setup
from kahvehane.table.game import Act, Luck
from kahvehane.table.timing import Timing


class CallSide(TurnCommand, frozen=True, tag="call_side"):
    side: int


class SideCalled(Event, frozen=True, tag="side_called"):
    side: int


class CoinFell(Event, frozen=True, tag="coin_fell"):
    side: int


class Toss(Struct, frozen=True):
    called: int | None = None
    fell: int | None = None


class NoSettings(Struct, frozen=True):
    pass


class Coin:
    name = "coin"
    state_type = view_type = Toss
    event_type = SideCalled | CoinFell
    command_type = CallSide
    settings_type = NoSettings

    def setup(self, options, settings, against):
        return Setup(2, Timing(600_000, 0, 0, 600_000, 0, 0), {})

    def start(self, setup):
        return Toss()

    def needs(self, toss):
        if toss.called is None:
            return Act(0)
        if toss.fell is None:
            return Luck("toss", (2,))
        return Outcome("played", (1, 2) if toss.called == toss.fell else (2, 1))

    def begin(self, toss):
        return []

    def receive(self, toss, numbers):
        return [CoinFell(numbers[0])]

    def decide(self, toss, seat, command):
        return [SideCalled(command.side)]

    def expire(self, toss, seat):
        return [SideCalled(0)]

    def command_behind(self, event, toss, round_, turn):
        return (0, CallSide(event.side, turn=turn)) if isinstance(event, SideCalled) else None

    def evolve(self, toss, event):
        return (
            replace(toss, called=event.side)
            if isinstance(event, SideCalled)
            else replace(toss, fell=event.side)
        )

    follow = evolve

    def audience(self, event):
        return "all"

    def view(self, toss, seat):
        return toss

    def evidence(self, events):
        return {"tosses": [event.side for event in events if isinstance(event, CoinFell)]}


COIN = Coin()


async def main():
    async with running("coin") as service:
        await referee(service, COIN)
