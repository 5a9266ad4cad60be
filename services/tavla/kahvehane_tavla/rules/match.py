"""The state of a match, and how each event changes it. Nothing in tavla is hidden."""

from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from kahvehane_tavla.rules.board import START, Board, Side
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
from kahvehane_tavla.rules.options import Opening, Starter
from kahvehane_tavla.rules.plays import Dice

T = TypeVar("T")
M = TypeVar("M", bound="Match")


class Match(Struct, frozen=True):
    """Pairs go by seat."""

    length: int
    score: tuple[int, int] = (0, 0)
    rolls: int = 0
    marses: tuple[int, int] = (0, 0)
    sides: tuple[Side, Side] = (START, START)
    mover: int | None = None
    """Nobody, until it is known who begins the game."""
    dice: Dice | None = None
    last: Played | None = None
    offer: int | None = None
    """The seat whose offer to resign awaits an answer."""
    offers: tuple[int, int] = (0, 0)
    won: GameWon | None = None
    forfeited: Forfeited | None = None
    opening: Opening = "play"
    starter: Starter = "roll"

    @property
    def has_opening_roll(self) -> bool:
        """In this game, one die each decides who begins."""
        return self.starter == "roll" or self.score == (0, 0)

    @property
    def plays_opening_roll(self) -> bool:
        """This game's first play uses those two dice, and so is never a double."""
        return self.has_opening_roll and self.opening == "play"

    def board(self, seat: int) -> Board:
        return Board(self.sides[seat], self.sides[1 - seat])

    def points_for(self, multiple: int) -> int:
        """What a win of this multiple scores. A katmerli mars is worth no more than a mars."""
        return min(multiple, 2)


def evolve(match: M, event: TavlaEvent) -> M:
    match event:
        case Rolled(roll, seat, dice):
            return replace(match, rolls=roll + 1, mover=seat, dice=dice)
        case GameBegan():
            return _next_game(match)
        case OpeningRolled(roll, (first, second)) if first != second:
            to_play = event.dice if match.plays_opening_roll else None
            return replace(match, rolls=roll + 1, mover=0 if first > second else 1, dice=to_play)
        case OpeningRolled(roll):
            return replace(match, rolls=roll + 1)
        case Played(seat, moves):
            board = match.board(seat).after(*moves)
            sides = _by_seat(seat, board.mover, board.opponent)
            # Moving a checker answers the opponent's offer with a no.
            offer = None if moves and match.offer != seat else match.offer
            return replace(match, sides=sides, mover=1 - seat, dice=None, last=event, offer=offer)
        case ResignationOffered(seat):
            offers = _by_seat(seat, match.offers[seat] + 1, match.offers[1 - seat])
            return replace(match, offer=seat, offers=offers)
        case OfferDeclined():
            return replace(match, offer=None)
        case GameWon(seat, points, how):
            score = _by_seat(seat, match.score[seat] + points, match.score[1 - seat])
            marses = _by_seat(seat, match.marses[seat] + how.endswith("mars"), match.marses[1 - seat])
            return replace(match, score=score, marses=marses, won=event, mover=None, dice=None, offer=None)
        case Forfeited():
            return replace(match, forfeited=event, mover=None, dice=None, offer=None)


def _next_game(match: M) -> M:
    return type(match)(
        match.length,
        match.score,
        match.rolls,
        match.marses,
        mover=match.won.seat if match.won and not match.has_opening_roll else None,
        opening=match.opening,
        starter=match.starter,
    )


def _by_seat(seat: int, own: T, other: T) -> tuple[T, T]:
    return (own, other) if seat == 0 else (other, own)
