"""The entries that an organiser makes, and those that come after the draw."""

from collections.abc import Sequence
from contextlib import suppress
from functools import reduce

from kahvehane.refusal import Refused
from kahvehane.tournament import decide
from kahvehane.tournament.decide import Events
from kahvehane.tournament.events import CheckedOut, Entered, EnteredLate, Paired, Side, Unpaired
from kahvehane.tournament.evolve import evolve
from kahvehane.tournament.formats import rules_of
from kahvehane.tournament.guards import require_entrant, require_not_begun, require_not_over, require_room_for
from kahvehane.tournament.repairing import pair_again_after
from kahvehane.tournament.state import Tournament

MAX_ENTRIES_IN_ALL = 2000
MAX_CHECK_OUTS = 1000


def enter_named(tournament: Tournament, sides: Sequence[Side], contribution: str) -> Events:
    """All of them, or none. The contribution is the organiser's."""
    require_scoring(tournament)
    players = [player for side in sides for player in side]
    known = [tournament.entrants[player] for player in players if player in tournament.entrants]
    if len(known) == len(players) and all(each.contribution == contribution for each in known):
        return []
    require_not_begun(tournament)
    _require_new(tournament, sides)
    if sum(tournament.entries.values()) + len(players) > MAX_ENTRIES_IN_ALL:
        raise Refused("too_many_changes", f"a tournament takes {MAX_ENTRIES_IN_ALL} entries in all")
    return [
        Entered(player, contribution, side[1 - n] if len(side) > 1 else None)
        for side in sides
        for n, player in enumerate(side)
    ]


def check_in_all(tournament: Tournament, players: Sequence[str]) -> Events:
    return [event for player in dict.fromkeys(players) for event in decide.check_in(tournament, player)]


def check_out(tournament: Tournament, player: str) -> Events:
    require_entrant(tournament, player)
    require_not_begun(tournament)
    if tournament.check_outs >= MAX_CHECK_OUTS:
        raise Refused("too_many_changes", f"a check-in can be undone {MAX_CHECK_OUTS} times in a tournament")
    return [CheckedOut(player)] if tournament.entrants[player].checked_in else []


def enter_late(tournament: Tournament, side: Side) -> Events:
    """It takes the first free place from which nothing has begun."""
    require_not_over(tournament)
    _require_new(tournament, [side])
    has_room = tournament.terms.rules and tournament.sides
    for vacancy in rules_of(tournament.terms).vacancies(tournament) if has_room else ():
        with suppress(Refused):
            return [EnteredLate(side), *(_taking(tournament, side, vacancy) if vacancy else ())]
    raise Refused("already_begun", "the tournament has begun, and has no place left for a latecomer")


def sides_left_out(tournament: Tournament, players: Sequence[str]) -> list[Side]:
    """The sides of these players, who had entered and were not ready at the start."""
    left_out = {each.player: each for each in tournament.left_out}
    sides: dict[frozenset[str], Side] = {}
    for player in players:
        if player not in left_out:
            require_entrant(tournament, player)
            continue
        partner = left_out.get(left_out[player].partner or "")
        side = (player, partner.player) if partner and partner.partner == player else (player,)
        sides.setdefault(frozenset(side), side)
    return list(sides.values())


def has_place_for_a_latecomer(tournament: Tournament) -> bool:
    try:
        return bool(enter_late(tournament, tuple(f"late-{n}" for n in range(tournament.terms.side_size))))
    except Refused:
        return False


def require_scoring(tournament: Tournament) -> None:
    if not tournament.terms.scoring:
        raise Refused("no_boards", "this tournament was made before real boards could be used")


def _taking(tournament: Tournament, side: Side, vacancy: Paired) -> Events:
    is_paired = (vacancy.round, vacancy.place) in tournament.matches
    unpaired = [Unpaired(vacancy.round, vacancy.place)] if is_paired else []
    events: Events = [
        *unpaired,
        Paired(vacancy.round, vacancy.place, (*vacancy.sides, len(tournament.sides))),
    ]
    after = reduce(evolve, events, evolve(tournament, EnteredLate(side)))
    return [*events, *pair_again_after(vacancy.round, tournament, after)]


def _require_new(tournament: Tournament, sides: Sequence[Side]) -> None:
    players = [player for side in sides for player in side]
    if any(len(side) != tournament.terms.side_size for side in sides):
        raise Refused("partner_needed", f"each side has {tournament.terms.side_size} players")
    if len(set(players)) < len(players) or not tournament.entrants.keys().isdisjoint(players):
        raise Refused("already_entered", "one of these players has entered already")
    require_room_for(tournament, players)
