"""The state of a match with the cube, and how each event changes it."""

from typing import Literal

from msgspec.structs import replace

from kahvehane.table.events import Event
from kahvehane_tavla.rules import match as tavla
from kahvehane_tavla.rules.backgammon.events import (
    CubeEvent,
    Doubled,
    DoubleDropped,
    DoubleTaken,
    MultipleOffered,
    RollChosen,
)
from kahvehane_tavla.rules.events import (
    Forfeited,
    GameBegan,
    GameWon,
    OfferDeclined,
    OpeningRolled,
    Played,
    ResignationOffered,
    Rolled,
    TavlaEvent,
)
from kahvehane_tavla.rules.match import Match


class CubeMatch(Match, frozen=True):
    """An imported money session has the length 0."""

    cube: int = 1
    owner: int | None = None
    crawford: bool = False
    choice: Literal["rolled", "doubled", "taken"] | None = None
    """What has been done about the cube in this turn."""
    offered: int = 1
    """The multiple of the latest offer to resign."""

    def points_for(self, multiple: int) -> int:
        return self.cube * multiple

    def may_double(self, seat: int) -> bool:
        wins_the_match = 0 < self.length <= self.score[seat] + self.cube
        return self.owner != 1 - seat and not self.crawford and not wins_the_match

    @property
    def awaits_choice(self) -> bool:
        """The mover must say whether to double or to roll."""
        return self.mover is not None and not (self.dice or self.choice) and self.may_double(self.mover)

    @property
    def awaits_answer(self) -> bool:
        """The mover has doubled."""
        return self.choice == "doubled"


def evolve(match: CubeMatch, event: CubeEvent) -> CubeMatch:
    match event:
        case RollChosen():
            return replace(match, choice="rolled")
        case Doubled():
            return replace(match, choice="doubled", offer=None)  # an offer was made at the old stake
        case DoubleTaken(seat):
            return replace(match, choice="taken", cube=2 * match.cube, owner=seat)
        case DoubleDropped():
            return replace(match, choice=None)
        case MultipleOffered(seat, multiple):
            return replace(tavla.evolve(match, ResignationOffered(seat)), offered=multiple)
        case GameBegan():
            return replace(tavla.evolve(match, event), crawford=_crawford_is_next(match))
        case Played() | GameWon() | Forfeited():
            return replace(tavla.evolve(match, event), choice=None)
        case OpeningRolled() | Rolled() | OfferDeclined():
            return tavla.evolve(match, event)


def evolve_either(match: Match, event: Event) -> Match:
    """By the rules that the match is of. Any event that is not the game's own changes nothing."""
    if isinstance(match, CubeMatch):
        return evolve(match, event) if isinstance(event, CubeEvent) else match
    return tavla.evolve(match, event) if isinstance(event, TavlaEvent) else match


def _crawford_is_next(match: Match) -> bool:
    """The last game's winner has just become the first to need only one point."""
    if not match.won:
        return False
    winner = match.won.seat
    return match.score[1 - winner] < match.score[winner] == match.length - 1
