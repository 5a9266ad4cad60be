"""What each event does to a tournament."""

from itertools import count
from typing import Any

from msgspec.structs import replace

from kahvehane.tournament.events import (
    Cancelled,
    CheckedIn,
    CheckedOut,
    CheckInOpened,
    Corrected,
    Created,
    DeadlinePassed,
    DeadlineSet,
    Decided,
    Drawn,
    Entered,
    EnteredLate,
    Finished,
    Met,
    MovedToBoard,
    OrganisersAct,
    Paired,
    Removed,
    Revealed,
    ScoreClaimed,
    Side,
    Started,
    TournamentEvent,
    Unpaired,
    Waited,
    Withdrew,
    is_named,
)
from kahvehane.tournament.state import Entrant, Match, Tournament, ready_sides


def created(event: Created) -> Tournament:
    return Tournament(event.tournament, event.terms, event.commitment, event.key)


def evolve(tournament: Tournament, event: TournamentEvent) -> Tournament:
    entrants = tournament.entrants
    matches = tournament.matches
    if isinstance(event, OrganisersAct) and event.reason is not None:
        tournament = replace(tournament, acts=(*tournament.acts, event))
    match event:
        case Created():
            return created(event)
        case Entered(player, contribution, partner):
            entrant = Entrant(player, contribution, partner, checked_in=tournament.phase == "checking_in")
            entries = tournament.entries | {player: tournament.entries.get(player, 0) + 1}
            return replace(tournament, entrants=entrants | {player: entrant}, entries=entries)
        case CheckInOpened(deadline):
            return replace(tournament, phase="checking_in", deadline=deadline)
        case CheckedIn(player):
            return _with_check_in(tournament, player, True)
        case CheckedOut(player):
            return replace(_with_check_in(tournament, player, False), check_outs=tournament.check_outs + 1)
        case Withdrew(player) | Removed(player):
            if tournament.has_begun:
                return replace(tournament, withdrawn=tournament.withdrawn | {player})
            return replace(tournament, entrants={each: entrants[each] for each in entrants if each != player})
        case Started(_, seeds):
            playing = {player for side in ready_sides(tournament) for player in side}
            return replace(
                tournament,
                phase="playing",
                entrants={each: entrants[each] for each in entrants if each in playing},
                left_out=tuple(each for each in entrants.values() if each.player not in playing),
                seeds=seeds or (),
            )
        case Drawn(sides):
            return replace(tournament, sides=sides, drawn=len(sides))
        case EnteredLate(side):
            return _with_latecomer(tournament, side)
        case Paired(number, place):
            return replace(tournament, matches=matches | {(number, place): _new_match(tournament, event)})
        case Unpaired(number, place):
            return replace(
                tournament,
                matches={key: match for key, match in matches.items() if key != (number, place)},
                unpaired=tournament.unpaired | {(number, place): matches[number, place]},
            )
        case MovedToBoard(number, place):
            return _with_match(tournament, number, place, board=_free_board(tournament), is_waiting=False)
        case ScoreClaimed(number, place):
            return _with_match(tournament, number, place, claims=(*matches[number, place].claims, event))
        case DeadlineSet(number):
            return replace(tournament, round_deadlines=tournament.round_deadlines | {number: event})
        case Waited(number, place):
            return _with_match(tournament, number, place, waits=(*matches[number, place].waits, event))
        case Met(number, place):
            return _with_match(tournament, number, place, is_waiting=False)
        case DeadlinePassed(number):
            others = {each: value for each, value in tournament.round_deadlines.items() if each != number}
            return replace(tournament, round_deadlines=others)
        case Decided(number, place):
            return _with_match(tournament, number, place, result=event)
        case Corrected(number, place, revision, ranks, scores):
            reopened = replace(tournament, phase="playing", ranking=(), seed=None)
            result = Decided(number, place, "reported", ranks, scores, by=event.by)
            return _with_match(reopened, number, place, result=result, revision=revision + 1)
        case Finished(ranking):
            return replace(tournament, phase="finished", ranking=ranking)
        case Cancelled():
            return replace(tournament, phase="cancelled")
        case Revealed(seed):
            return replace(tournament, seed=seed)


def _with_check_in(tournament: Tournament, player: str, checked_in: bool) -> Tournament:
    entrant = replace(tournament.entrants[player], checked_in=checked_in)
    return replace(tournament, entrants=tournament.entrants | {player: entrant})


def _with_latecomer(tournament: Tournament, side: Side) -> Tournament:
    """The draw is over, so they contribute nothing."""
    partners = reversed(side) if len(side) > 1 else [None]
    added = {each: Entrant(each, "", partner, True) for each, partner in zip(side, partners, strict=True)}
    return replace(
        tournament,
        sides=(*tournament.sides, side),
        entrants=tournament.entrants | added,
        left_out=tuple(each for each in tournament.left_out if each.player not in side),
    )


def _with_match(tournament: Tournament, number: int, place: int, **changes: Any) -> Tournament:
    changed = replace(tournament.matches[number, place], **changes)
    return replace(tournament, matches=tournament.matches | {(number, place): changed})


def _new_match(tournament: Tournament, event: Paired) -> Match:
    """Whoever has no account can play only on a real board."""
    terms = tournament.terms
    former = tournament.unpaired.get((event.round, event.place))
    match = Match(event.round, event.place, event.sides, revision=former.revision + 1 if former else 0)
    if len(match.sides) > 1 and (terms.on_boards or any(map(is_named, tournament.seating(match)))):
        return replace(match, board=_free_board(tournament, former.board if former else None))
    return replace(match, is_waiting=bool(terms.round_days))


def _free_board(tournament: Tournament, wanted: int | None = None) -> int:
    taken = {match.board for match in tournament.unfinished}
    if wanted and wanted not in taken:
        return wanted
    return next(number for number in count(1) if number not in taken)
