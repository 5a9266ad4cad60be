"""What each command causes. No roll is asked for until the cube decision before it is in the same commit."""

from collections.abc import Sequence

from kahvehane.refusal import Refused
from kahvehane.table.events import StoodIn
from kahvehane.table.game import Act, Luck, Need
from kahvehane_tavla.rules import decide as tavla
from kahvehane_tavla.rules.backgammon.commands import (
    CubeCommand,
    Double,
    DropDouble,
    OfferMultiple,
    RollDice,
    TakeDouble,
)
from kahvehane_tavla.rules.backgammon.events import (
    CubeEvent,
    Doubled,
    DoubleDropped,
    DoubleTaken,
    MultipleOffered,
    RollChosen,
)
from kahvehane_tavla.rules.backgammon.match import CubeMatch
from kahvehane_tavla.rules.board import multiple_lost
from kahvehane_tavla.rules.commands import AnswerOffer, Play, ResignGame, ResignMatch
from kahvehane_tavla.rules.events import (
    Forfeited,
    GameBegan,
    GameWon,
    OfferDeclined,
    OpeningRolled,
    Played,
    Rolled,
)
from kahvehane_tavla.rules.plays import check


def needs(match: CubeMatch) -> Need:
    if match.mover is not None and match.awaits_answer:
        return Act(1 - match.mover, interrupts=True)
    if match.mover is not None and match.awaits_choice:
        return Act(match.mover)
    need = tavla.needs(match)
    if isinstance(need, Luck) and match.choice == "rolled":
        return Luck(need.label, need.bounds, mid_turn=True)
    if isinstance(need, Act) and need.forced:  # no clock runs while a roll that cannot be played is shown
        return Act(need.seat, forced=True, interrupts=True)
    return need


def decide(match: CubeMatch, seat: int, command: CubeCommand) -> Sequence[CubeEvent]:
    match command:
        case RollDice():
            _require_choice(match, otherwise=Refused("stale", "the dice have been rolled"))
            return [RollChosen(seat)]
        case Double():
            _require_choice(match, otherwise=Refused("cannot_double", _why_no_double(match, seat)))
            return [Doubled(seat, 2 * match.cube)]
        case TakeDouble():
            _require_double(match)
            return [DoubleTaken(seat)]
        case DropDouble():
            _require_double(match)
            return [DoubleDropped(seat), GameWon(1 - seat, match.cube, "dropped")]
        case Play(moves=moves):
            _require_no_double(match)
            if not match.dice:
                raise Refused("too_early", "roll or double first")
            reached = check(match.board(seat), match.dice, moves)
            return [Played(seat, moves), *tavla.played_out(match, reached, seat)]
        case ResignGame():
            _require_no_double(match)
            return [GameWon(1 - seat, tavla.price_of_resigning(match, seat), "resigned")]
        case OfferMultiple(number=number, multiple=multiple):
            _require_no_double(match)
            tavla.require_offer_allowed(match, seat, number)
            if multiple >= multiple_lost(match.sides[seat]):
                raise Refused("offer_needless", "resigning costs no more than this offer")
            return [MultipleOffered(seat, multiple)]
        case AnswerOffer(number=number, accept=accept):
            tavla.require_open_offer(match, seat, number)
            points = match.points_for(match.offered)
            return [GameWon(seat, points, "resigned") if accept else OfferDeclined(seat)]
        case ResignMatch():
            return [Forfeited(seat, "resigned")]


def expire(match: CubeMatch, seat: int) -> list[CubeEvent]:
    need = needs(match)
    unplayable = isinstance(need, Act) and need.forced
    return [Played(seat, ()) if unplayable else Forfeited(seat, "timeout")]


def command_behind(
    event: CubeEvent | StoodIn, match: CubeMatch, round_: int, turn: int
) -> tuple[int, CubeCommand] | None:
    if not isinstance(event, CubeEvent) or isinstance(event, GameBegan | OpeningRolled | Rolled):
        return None
    if event.seat not in (0, 1):
        return None
    seat = event.seat
    other = 1 - event.seat
    match event:
        case RollChosen():
            return seat, RollDice(turn=turn)
        case Doubled():
            return seat, Double(turn=turn)
        case DoubleTaken():
            return seat, TakeDouble(turn=turn)
        case DoubleDropped():
            return seat, DropDouble(turn=turn)
        case Played(_, moves):
            return seat, Play(moves, turn=turn)
        case MultipleOffered(_, multiple):
            return seat, OfferMultiple(round_, match.offers[seat] + 1, 2 if multiple == 2 else 1)
        case OfferDeclined():
            return seat, AnswerOffer(round_, match.offers[other], accept=False)
        case GameWon(_, points):
            if match.offer == other and points == match.points_for(match.offered):
                return seat, AnswerOffer(round_, match.offers[other], accept=True)
            return other, ResignGame(round_)
        case Forfeited():
            return seat, ResignMatch()


def _require_choice(match: CubeMatch, otherwise: Refused) -> None:
    _require_no_double(match)
    if not match.awaits_choice:
        raise otherwise


def _require_double(match: CubeMatch) -> None:
    if not match.awaits_answer:
        raise Refused("no_double", "nobody has doubled")


def _require_no_double(match: CubeMatch) -> None:
    if match.awaits_answer:
        raise Refused("double_open", "the double must be answered first")


def _why_no_double(match: CubeMatch, seat: int) -> str:
    if match.crawford:
        return "nobody may double in the Crawford game"
    if match.owner == 1 - seat:
        return "the opponent owns the cube"
    if not match.may_double(seat):
        return "the cube's value would already win you the match"
    return "the dice have been rolled"
