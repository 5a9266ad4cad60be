"""Pairing again what followed from a match, once that match has changed."""

from msgspec.structs import replace

from kahvehane.refusal import Refused
from kahvehane.tournament.decide import Events
from kahvehane.tournament.events import Paired, Unpaired
from kahvehane.tournament.formats import rules_of
from kahvehane.tournament.state import Match, Tournament

Matches = dict[tuple[int, int], Match]


def pair_again_after(changed_round: int, before: Tournament, after: Tournament) -> Events:
    """A match follows only from rounds with lower numbers, so this goes through the later ones in order.

    A round stands if the change makes no difference to it. Refuses if a match that has begun must go.
    """
    events: list[Paired | Unpaired] = []
    standing = _up_to(changed_round, after)
    for number in sorted({match.round for match in before.matches.values() if match.round > changed_round}):
        paired = before.in_round(number)
        due = _due_in(number, after, standing)
        if due == _due_in(number, before, _up_to(number - 1, before)):
            standing |= {match.key: match for match in paired}
            continue
        for match in paired:
            if due.get(match.key) == match.sides:
                standing[match.key] = match
            elif match.has_begun:
                raise _has_begun(before, match)
            else:
                events.append(Unpaired(*match.key))
        for key, sides in due.items():
            if key not in standing:
                standing[key] = Match(*key, sides)
                events.append(Paired(*key, sides))
    return sorted(events, key=lambda event: isinstance(event, Paired))  # so that boards are free first


def _up_to(number: int, tournament: Tournament) -> Matches:
    return {key: match for key, match in tournament.matches.items() if match.round <= number}


def _due_in(number: int, tournament: Tournament, earlier: Matches) -> dict[tuple[int, int], tuple[int, ...]]:
    due = rules_of(tournament.terms).pairings(replace(tournament, matches=earlier))
    return {(each.round, each.place): each.sides for each in due if each.round == number}


def _has_begun(tournament: Tournament, match: Match) -> Refused:
    return Refused(
        "later_match_begun",
        f"match {match.place} of round {match.round} followed from it, and has begun",
        facts={"round": match.round, "place": match.place, "players": tournament.seating(match)},
    )
