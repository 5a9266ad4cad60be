"""How long each match is. The semi-finals and the final can be longer than the rest."""

from typing import Any

from kahvehane.tournament.formats import rules_of
from kahvehane.tournament.state import Match, Tournament


def options_of(tournament: Tournament, match: Match) -> dict[str, Any]:
    terms = tournament.terms
    if not (terms.scoring and (terms.semi_final_length or terms.final_length)):
        return terms.options
    to_go = _rounds_to_go(tournament, match)
    length = {0: terms.final_length or terms.semi_final_length, 1: terms.semi_final_length}.get(to_go)
    return terms.options | {terms.scoring.length_option: length} if length else terms.options


def length_of(tournament: Tournament, match: Match) -> int | None:
    scoring = tournament.terms.scoring
    return options_of(tournament, match).get(scoring.length_option) if scoring else None


def _rounds_to_go(tournament: Tournament, match: Match) -> int:
    """The match for third place counts as a semi-final. A consolation's rounds are below zero."""
    brackets = rules_of(tournament.terms).brackets
    if not brackets:  # a final is a round of one match, and the semi-finals a round of two
        return next((to_go for to_go in (0, 1) if (match.round, to_go + 1) not in tournament.matches), 2)
    final = max(brackets(tournament.terms, len(tournament.sides))[0].sizes)
    return match.place if match.round == final else final - match.round
