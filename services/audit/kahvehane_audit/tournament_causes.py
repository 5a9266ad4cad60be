"""From a tournament's commit back to the request behind it, and what that request causes by the rules."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from kahvehane.records.tournament import ending_in
from kahvehane.tournament import boards, decide, entries, league
from kahvehane.tournament.boards import Score
from kahvehane.tournament.decide import Events
from kahvehane.tournament.events import (
    Cancelled,
    CheckedIn,
    CheckedOut,
    CheckInOpened,
    Corrected,
    DeadlinePassed,
    DeadlineSet,
    Decided,
    Entered,
    EnteredLate,
    MovedToBoard,
    Removed,
    Revealed,
    ScoreClaimed,
    Started,
    Waited,
    Withdrew,
    is_named,
)
from kahvehane.tournament.results import result_of
from kahvehane.tournament.state import Tournament


def caused_by(tournament: Tournament, commit: Events, tables: Mapping[str, bytes]) -> Events:
    """Nothing, if no request could begin such a commit. `tables` holds any records of its tables."""
    event = commit[0]
    match event:
        case Entered(player, contribution) if is_named(player):
            players = [each.player for each in commit if isinstance(each, Entered)]
            size = tournament.terms.side_size
            sides = [tuple(players[n : n + size]) for n in range(0, len(players), size)]
            return entries.enter_named(tournament, sides, contribution)
        case Entered(player, contribution, partner):
            return decide.enter(tournament, player, contribution, partner)
        case EnteredLate(side):
            return entries.enter_late(tournament, side)
        case CheckInOpened() if tournament.phase == "entering":
            return [event]
        case CheckedIn():
            return entries.check_in_all(
                tournament, [each.player for each in commit if isinstance(each, CheckedIn)]
            )
        case CheckedOut(player):
            return entries.check_out(tournament, player)
        case Withdrew(player):
            return decide.withdraw(tournament, player)
        case Removed(player, reason, by):
            return decide.remove(tournament, player, reason, by)
        case Started(None, seeds):
            return decide.start_on_time(tournament, seeds or ())
        case Started(reason, seeds):
            return decide.start_early(tournament, reason, seeds or ())
        case Cancelled(None):
            return decide.start_on_time(tournament)
        case Cancelled(str(reason)):
            return decide.cancel(tournament, reason)
        case MovedToBoard(number, place, reason, by):
            return boards.move_to_board(tournament, number, place, reason, by)
        case ScoreClaimed(number, place, player, scores):
            return boards.claim_score(tournament, _current(tournament, number, place, scores), player)
        case Corrected(number, place, revision, _, scores, _, reason, by):
            return boards.correct(tournament, Score(number, place, revision, scores), reason, by)
        case DeadlineSet(number) if any(each.is_waiting for each in tournament.in_round(number)):
            return [] if number in tournament.round_deadlines else [event]
        case Waited(number, place, player, since, until) if until - since in (0, league.WAIT):
            return league.wait_for_opponent(tournament, number, place, player, since, until - since)
        case DeadlinePassed(number):
            return league.close_round(tournament, number)
        case Decided(number, place, "reported", _, scores):
            return boards.enter_score(tournament, _current(tournament, number, place, scores), event.by)
        case Decided():
            return _decided(tournament, event, tables)
        case Revealed() if tournament.is_over and not tournament.seed:
            return [event]
        case _:
            return []


def _current(tournament: Tournament, number: int, place: int, scores: tuple[int, ...]) -> Score:
    match = tournament.matches.get((number, place))
    return Score(number, place, match.revision if match else 0, scores)


def _decided(tournament: Tournament, event: Decided, tables: Mapping[str, bytes]) -> Events:
    match = tournament.matches.get((event.round, event.place))
    if not match or match.result or tournament.is_over or len(event.ranks) != len(match.sides):
        return []
    if event.reason is not None:
        winners = [tournament.sides[side][0] for side in replace(match, result=event).in_order]
        return decide.award(tournament, event.round, event.place, winners, event.reason, event.by)
    if not match.needs_table:
        return []
    if table := tables.get(tournament.table_of(match)):
        return [result_of(tournament, match, ending_in(table))]
    is_well_formed = (
        re.fullmatch("[0-9a-f]{64}", event.record or "")
        and event.how in ("played", "forfeit")
        and len(event.scores) in (0, len(match.sides))
    )
    return [event] if is_well_formed else []
