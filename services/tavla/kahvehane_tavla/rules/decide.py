"""What each command, roll and fallen flag causes."""

from collections.abc import Sequence

from kahvehane.refusal import Refused
from kahvehane.table.events import Outcome, Reason, StoodIn
from kahvehane.table.game import Act, Luck, Need, Rest
from kahvehane_tavla.rules.board import Board, borne_off, multiple_lost
from kahvehane_tavla.rules.commands import (
    AnswerOffer,
    OfferResignation,
    Play,
    ResignGame,
    ResignMatch,
    TavlaCommand,
)
from kahvehane_tavla.rules.events import (
    Forfeited,
    GameWon,
    OfferDeclined,
    OpeningRolled,
    Played,
    ResignationOffered,
    Rolled,
    TavlaEvent,
    Win,
)
from kahvehane_tavla.rules.match import Match
from kahvehane_tavla.rules.plays import can_play, check

MAX_OFFERS = 3
_WINS: dict[int, Win] = {1: "single", 2: "mars", 3: "katmerli_mars"}


def needs(match: Match) -> Need:
    if match.forfeited:
        return _outcome(match, 1 - match.forfeited.seat, match.forfeited.reason)
    if match.won:
        if match.score[match.won.seat] < match.length:
            return Rest()
        return _outcome(match, match.won.seat, "resigned" if match.won.how == "resigned" else "played")
    if match.mover is None or match.dice is None:
        return Luck(f"roll:{match.rolls}", (6, 6))
    return Act(match.mover, forced=not can_play(match.board(match.mover), match.dice))


def receive(match: Match, numbers: Sequence[int]) -> Sequence[OpeningRolled | Rolled]:
    dice = (numbers[0] + 1, numbers[1] + 1)
    return [
        OpeningRolled(match.rolls, dice) if match.mover is None else Rolled(match.rolls, match.mover, dice)
    ]


def decide(match: Match, seat: int, command: TavlaCommand) -> list[TavlaEvent]:
    match command:
        case Play(moves=moves):
            assert match.dice, "the lifecycle lets a play through only in its turn"
            reached = check(match.board(seat), match.dice, moves)
            return [Played(seat, moves), *played_out(match, reached, seat)]
        case ResignGame():
            return [GameWon(1 - seat, price_of_resigning(match, seat), "resigned")]
        case OfferResignation(number=number):
            require_offer_allowed(match, seat, number)
            return [ResignationOffered(seat)]
        case AnswerOffer(number=number, accept=accept):
            require_open_offer(match, seat, number)
            return [GameWon(seat, 1, "resigned") if accept else OfferDeclined(seat)]
        case ResignMatch():
            return [Forfeited(seat, "resigned")]


def expire(match: Match, seat: int) -> list[TavlaEvent]:
    unplayable = needs(match) == Act(seat, forced=True)
    return [Played(seat, ()) if unplayable else Forfeited(seat, "timeout")]


def command_behind(
    event: TavlaEvent | StoodIn, match: Match, round_: int, turn: int
) -> tuple[int, TavlaCommand] | None:
    if not isinstance(
        event, Played | ResignationOffered | OfferDeclined | GameWon | Forfeited
    ) or event.seat not in (0, 1):
        return None
    seat = event.seat
    other = 1 - event.seat
    match event:
        case Played(_, moves):
            return seat, Play(moves, turn=turn)
        case ResignationOffered():
            return seat, OfferResignation(round_, match.offers[seat] + 1)
        case OfferDeclined():
            return seat, AnswerOffer(round_, match.offers[other], accept=False)
        case GameWon(_, points):
            if match.offer == other and points == 1:
                return seat, AnswerOffer(round_, match.offers[other], accept=True)
            return other, ResignGame(round_)
        case Forfeited():
            return seat, ResignMatch()


def played_out(match: Match, reached: Board, seat: int) -> list[GameWon]:
    """The end of the game, if the seat's play has borne off its last checker."""
    if any(reached.mover):
        return []
    multiple = multiple_lost(reached.opponent)
    return [GameWon(seat, match.points_for(multiple), _WINS[multiple])]


def price_of_resigning(match: Match, seat: int) -> int:
    return match.points_for(multiple_lost(match.sides[seat]))


def require_open_offer(match: Match, seat: int, number: int) -> None:
    if match.offer != 1 - seat or number != match.offers[1 - seat]:
        raise Refused("stale", f"the opponent's offer {number} is not open")


def require_offer_allowed(match: Match, seat: int, number: int) -> None:
    if number != match.offers[seat] + 1:
        raise Refused("stale", f"your next offer in this game is number {match.offers[seat] + 1}")
    if match.offer is not None:
        raise Refused("offer_open", "an offer already awaits its answer")
    if borne_off(match.sides[seat]):
        raise Refused("offer_needless", "with a checker borne off, resigning costs no more than an offer")
    if number > MAX_OFFERS:
        raise Refused("too_many_offers", f"a player may offer {MAX_OFFERS} times in a game")


def _outcome(match: Match, winner: int, reason: Reason) -> Outcome:
    return Outcome(reason, ranks=(1, 2) if winner == 0 else (2, 1), scores=match.score, feats=match.marses)
