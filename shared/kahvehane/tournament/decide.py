"""What each request causes in a tournament, and what then follows by itself."""

from collections.abc import Sequence
from math import ceil

from msgspec import UNSET, UnsetType

from kahvehane.refusal import Refused
from kahvehane.table.game import Luck
from kahvehane.tournament.events import (
    Cancelled,
    CheckedIn,
    Decided,
    Drawn,
    Entered,
    Finished,
    Removed,
    Side,
    Started,
    TournamentEvent,
    Withdrew,
)
from kahvehane.tournament.format import MIN_PLAYERS
from kahvehane.tournament.formats import rules_of, standings
from kahvehane.tournament.guards import (
    match_called,
    require_entrant,
    require_not_begun,
    require_not_over,
    require_not_own,
    require_room_for,
)
from kahvehane.tournament.state import Match, Tournament, ready_sides

MAX_ENTRIES = 10
Events = Sequence[TournamentEvent]


def enter(tournament: Tournament, player: str, contribution: str, partner: str | None) -> Events:
    if known := tournament.entrants.get(player):
        if (known.contribution, known.partner) == (contribution, partner):
            return []
        raise Refused("already_entered", "you have entered this tournament already")
    require_not_begun(tournament)
    require_room_for(tournament, [player])
    if tournament.terms.side_size == 1 and partner:
        raise Refused("no_teams", "this tournament is played without partners")
    if tournament.terms.side_size > 1 and partner in (None, "", player):
        raise Refused("partner_needed", "name your partner, who must then enter and name you")
    return [Entered(player, contribution, partner)]


def limit_entries(tournament: Tournament, player: str) -> None:
    """It is not a part of `enter`, because stored tournaments had no such limit, and must still verify."""
    if player not in tournament.entrants and tournament.entries.get(player, 0) >= MAX_ENTRIES:
        raise Refused("too_many_entries", f"a player may enter one tournament {MAX_ENTRIES} times")


def check_in(tournament: Tournament, player: str) -> Events:
    require_entrant(tournament, player)
    if tournament.entrants[player].checked_in:
        return []
    require_not_begun(tournament)
    if tournament.phase != "checking_in":
        raise Refused("too_early", "check-in has not opened")
    return [CheckedIn(player)]


def withdraw(tournament: Tournament, player: str) -> Events:
    is_in = player in tournament.entrants and player not in tournament.withdrawn
    return [Withdrew(player)] if is_in and not tournament.is_over else []


def stayed_away(tournament: Tournament, match: Match) -> list[str]:
    """Whoever is to be withdrawn, because they came neither to this match nor to the one before."""
    if not rules_of(tournament.terms).withdraws_no_shows:
        return []
    before = {side for each in tournament.in_round(match.round - 1) for side in _no_shows_at(each)}
    return [player for side in _no_shows_at(match) if side in before for player in tournament.sides[side]]


def start_on_time(tournament: Tournament, ranked: Sequence[str] = ()) -> Events:
    """`ranked` has the players who could be seeded, the best first."""
    require_not_begun(tournament)
    return [Started(None, _seeds_among(tournament, ranked))] if _has_enough(tournament) else [Cancelled()]


def start_early(tournament: Tournament, reason: str | None, ranked: Sequence[str] = ()) -> Events:
    """On real boards only the organiser starts it, and so needs no reason."""
    if tournament.phase == "playing":
        return []
    require_not_begun(tournament)
    if not _has_enough(tournament):
        raise Refused("too_few_players", f"it needs {MIN_PLAYERS} players who are ready")
    return [Started(reason, _seeds_among(tournament, ranked))]


def remove(tournament: Tournament, player: str, reason: str, by: str | UnsetType = UNSET) -> Events:
    require_not_over(tournament)
    if tournament.has_begun and (by or tournament.terms.organiser) in tournament.entrants:
        raise Refused("organiser_plays", "an organiser who plays can remove nobody once it has begun")
    return [Removed(player, reason, by)] if withdraw(tournament, player) else []


def award(
    tournament: Tournament,
    number: int,
    place: int,
    winners: Sequence[str],
    reason: str,
    by: str | UnsetType = UNSET,
) -> Events:
    """`winners` names a player of each side that goes on, the best first. The others forfeit."""
    require_not_over(tournament)
    match = match_called(tournament, number, place)
    require_not_own(tournament, match, by)
    side_of = {player: side for side in match.sides for player in tournament.sides[side]}
    chosen = [side_of.get(player) for player in winners]
    most = len(match.sides) if tournament.terms.is_by_tables else 1
    if None in chosen or len(set(chosen)) < len(chosen) or not 1 <= len(chosen) <= most:
        raise Refused("not_in_match", f"name from 1 to {most} different sides of this match")
    ranks = tuple(chosen.index(side) + 1 if side in chosen else None for side in match.sides)
    awarded = Decided(number, place, "awarded", ranks, reason=reason, by=by)
    if match.result not in (None, awarded):
        raise Refused("already_decided", "this match has its result")
    return [] if match.result else [awarded]


def cancel(tournament: Tournament, reason: str) -> Events:
    if tournament.phase == "cancelled":
        return []
    require_not_over(tournament)
    return [Cancelled(reason)]


def next_automatic_step(tournament: Tournament) -> Events | Luck:
    if tournament.phase != "playing":
        return []
    if not tournament.sides:
        unseeded = len(ready_sides(tournament)) - len(tournament.seeds)
        return Luck("draw", tuple(range(unseeded, 1, -1)))
    for match in tournament.unfinished:  # at a table, its ending does this
        if not match.needs_table and (forfeit := without_play(tournament, match)):
            return forfeit
    if paired := rules_of(tournament.terms).pairings(tournament):
        return paired
    return [] if tournament.unfinished else [Finished(standings(tournament))]


def without_play(tournament: Tournament, match: Match) -> Events:
    """Its result, if too few are left to play it."""
    is_only_match = (match.round, 1) not in tournament.matches
    ranks = tuple(None if tournament.is_out(side) else 1 for side in match.sides)
    if ranks.count(1) > (1 if is_only_match else rules_of(tournament.terms).going_on):
        return []
    return [Decided(match.round, match.place, "forfeit" if None in ranks else "bye", ranks)]


def receive(tournament: Tournament, numbers: Sequence[int]) -> Events:
    """The seeds, and then a Fisher-Yates shuffle of the other sides, from the end."""
    by_first_player = {side[0]: side for side in ready_sides(tournament)}
    seeded = [by_first_player.pop(each) for each in tournament.seeds]
    sides = list(by_first_player.values())
    for last, chosen in zip(range(len(sides) - 1, 0, -1), numbers, strict=True):
        sides[last], sides[chosen] = sides[chosen], sides[last]
    return [Drawn((*seeded, *sides))]


def contributions_to(tournament: Tournament) -> list[str]:
    return [entrant.contribution for entrant in tournament.entrants.values()]


def _no_shows_at(match: Match) -> list[int]:
    if not match.result or match.result.how == "awarded":
        return []
    return [side for side, rank in zip(match.sides, match.result.ranks, strict=True) if rank is None]


def _seeds_among(tournament: Tournament, ranked: Sequence[str]) -> tuple[str, ...] | UnsetType:
    """A quarter of the sides, and at least two. A pair ranks as its better player."""
    if not tournament.terms.seeding:
        return UNSET
    sides = ready_sides(tournament)
    side_of: dict[str, Side] = {player: side for side in sides for player in side}
    best_first = dict.fromkeys(side_of[player][0] for player in ranked if player in side_of)
    most = max(2, ceil(len(sides) / 4))
    return tuple(best_first)[: min(most, len(sides) - 2)]


def _has_enough(tournament: Tournament) -> bool:
    return len(ready_sides(tournament)) * tournament.terms.side_size >= MIN_PLAYERS
