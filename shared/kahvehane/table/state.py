"""What anyone may know about a table, and how each lifecycle event changes it."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from kahvehane.table.events import (
    Contributed,
    Ended,
    Filled,
    Lifecycle,
    Opened,
    Outcome,
    PlaceChosen,
    Readied,
    RematchOffered,
    Reminded,
    RestBegan,
    Restored,
    Returned,
    Revealed,
    RoundBegan,
    Seated,
    Setup,
    StoodIn,
    StoodUp,
    TimeCharged,
    TurnBegan,
    Uninvited,
)

Phase = Literal["waiting", "contributing", "playing", "resting", "ended"]


class Seat(Struct, frozen=True, omit_defaults=True):
    player: str
    reserve: int
    computer: bool = False
    contribution: str | None = None
    absent: bool = False
    place: int | None = None
    """While a table with teams is waiting: the seat that this player will have once it is full."""
    spent: int = 0
    """While its turn is paused: the time that the turn has used."""

    @property
    def held_by_computer(self) -> bool:
        return self.computer or self.absent


class Turn(Struct, frozen=True, omit_defaults=True):
    number: int
    seat: int
    began: int
    stopped: int
    forced: bool
    reminded: bool = False
    owner_deadline: int | None = None


class Rematch(Struct, frozen=True):
    seat: int
    table: str


class Table(Struct, frozen=True, omit_defaults=True):
    id: str
    setup: Setup
    commitment: str
    key: str
    phase: Phase
    seats: tuple[Seat, ...]
    round: int
    turns: int
    deadline: int | None = None
    """When the table stops waiting, in whichever phase it is."""
    began: int | None = None
    """When the first turn did."""
    turn: Turn | None = None
    invited: tuple[str, ...] = ()
    places: tuple[int, ...] = ()
    ready: tuple[int, ...] = ()
    outcome: Outcome | None = None
    seed: str | None = None
    rematch: Rematch | None = None
    restored: bool = False

    @property
    def awaits_reveal(self) -> bool:
        return self.phase == "ended" and self.seed is None

    @property
    def awaits_computer(self) -> bool:
        """A table that is called off keeps the turn that it was in."""
        return self.turn is not None and self.deadline is None and self.outcome is None

    @property
    def reminder(self) -> int | None:
        """When the player to move is still to be reminded."""
        if (
            self.setup.correspondence
            and self.deadline
            and self.turn
            and not (self.turn.forced or self.turn.reminded)
        ):
            return self.deadline - self.setup.timing.turn // 4
        return None

    @property
    def awaited(self) -> list[str]:
        """The people without whom it cannot go on: to answer an invitation, to contribute, or to move."""
        if self.phase == "waiting":
            return [each for each in self.invited if self.seat_of(each) is None]
        if self.phase == "contributing":
            return [seat.player for seat in self.seats if seat.contribution is None]
        return [self.seats[self.turn.seat].player] if self.turn else []

    @property
    def contributions(self) -> list[str]:
        return [seat.contribution or "" for seat in self.seats]

    def places_for(self, player: str) -> list[int]:
        """Those that nobody else has, at a waiting table with teams. One that is kept for them is first."""
        holders = dict(zip(self.invited, self.places, strict=False))
        holders |= {seat.player: seat.place for seat in self.seats if seat.place is not None}
        own = holders.pop(player, None)
        free = [place for place in range(self.setup.seats) if place not in holders.values()]
        return sorted(free, key=lambda place: place != own)

    def seen_from(self, seat: int | None) -> "Table":
        """A private table's rematch is private too, so a spectator is not told its id."""
        return replace(self, rematch=None) if seat is None and not self.setup.listed else self

    def seat_of(self, player: str | None) -> int | None:
        for number, seat in enumerate(self.seats):
            if seat.player == player:
                return number
        return None


def opened(event: Opened) -> Table:
    return Table(
        id=event.table,
        setup=event.setup,
        commitment=event.commitment,
        key=event.key,
        phase="waiting",
        seats=(),
        round=0,
        turns=0,
        deadline=event.deadline,
        invited=event.invited,
        places=event.places,
    )


def evolve(table: Table, event: Lifecycle) -> Table:
    match event:
        case TurnBegan(number, mover, began, deadline, stopped, forced, owner_deadline):
            turn = Turn(number, mover, began, stopped, forced, owner_deadline=owner_deadline)
            return replace(
                table, began=began if number == 1 else table.began, turns=number, turn=turn, deadline=deadline
            )
        case TimeCharged(number, used, reserve, _, paused):
            seats = _changed(table.seats, number, reserve=reserve, spent=used if paused else 0)
            return replace(table, seats=seats, turn=None, deadline=None)
        case Opened():
            return opened(event)
        case Seated(_, player, computer):
            # If the site contributed after a person, it could try values until it liked the dice.
            seat = Seat(player, table.setup.timing.reserve, computer, contribution="" if computer else None)
            if table.setup.teams:
                seat = replace(seat, place=table.places_for(player)[0])
            return replace(table, seats=(*table.seats, seat))
        case StoodUp(number):
            return replace(table, seats=(*table.seats[:number], *table.seats[number + 1 :]))
        case Uninvited(player):
            kept = zip(table.invited, table.places, strict=False)
            places = tuple(place for each, place in kept if each != player)
            invited = tuple(each for each in table.invited if each != player)
            return replace(table, invited=invited, places=places)
        case PlaceChosen(number, place):
            return replace(table, seats=_changed(table.seats, number, place=place))
        case Filled(deadline):
            in_place = sorted(table.seats, key=lambda seat: seat.place or 0)
            seats = tuple(replace(seat, place=None) for seat in in_place)
            return replace(table, phase="contributing", seats=seats, deadline=deadline, invited=(), places=())
        case Contributed(number, contribution):
            return replace(table, seats=_changed(table.seats, number, contribution=contribution))
        case RoundBegan(number):
            timing = table.setup.timing
            seats = tuple(replace(seat, spent=0) for seat in table.seats)
            if timing.refills:
                seats = tuple(replace(seat, reserve=timing.reserve) for seat in seats)
            return replace(table, phase="playing", round=number, seats=seats, deadline=None, ready=())
        case Reminded():
            return replace(table, turn=table.turn and replace(table.turn, reminded=True))
        case StoodIn(number):
            return replace(table, seats=_changed(table.seats, number, absent=True))
        case Returned(number):
            return replace(table, seats=_changed(table.seats, number, absent=False))
        case RestBegan(deadline):
            return replace(table, phase="resting", deadline=deadline)
        case Readied(number):
            return replace(table, ready=(*table.ready, number))
        case Restored():
            return replace(table, restored=True)
        case Ended(outcome):
            return replace(table, phase="ended", outcome=outcome, deadline=None)
        case Revealed(seed):
            return replace(table, seed=seed)
        case RematchOffered(number, next_table):
            return replace(table, rematch=Rematch(number, next_table))


def _changed(seats: tuple[Seat, ...], number: int, **changes: object) -> tuple[Seat, ...]:
    return (*seats[:number], replace(seats[number], **changes), *seats[number + 1 :])
