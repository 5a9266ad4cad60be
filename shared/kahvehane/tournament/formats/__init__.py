"""The registry of formats. Each module here that has a `FORMAT` is one."""

from collections import Counter
from importlib import import_module
from pkgutil import iter_modules

from kahvehane.tournament.events import Standing, Terms
from kahvehane.tournament.format import Format
from kahvehane.tournament.state import Tournament

_MODULES = [import_module(f"{__name__}.{each.name}") for each in iter_modules(__path__)]
FORMATS: dict[str, Format] = {each.FORMAT.name: each.FORMAT for each in _MODULES if hasattr(each, "FORMAT")}
DEFAULT_FORMAT = "knockout"


def rules_of(terms: Terms) -> Format:
    chosen = FORMATS[terms.format]
    if terms.is_by_tables:
        return chosen.for_four_seats or chosen
    return chosen.for_pairs if chosen.for_pairs and terms.side_size > 1 else chosen


def standings(tournament: Tournament) -> tuple[Standing, ...]:
    """The format's own order, for the record. Sides that tie share a rank, and are listed as drawn."""
    rules = rules_of(tournament.terms)
    merits = rules.merits(tournament)
    wins = Counter(match.winner for match in tournament.matches.values())
    best_first = sorted(merits, reverse=True)
    found = [
        Standing(1 + best_first.index(merit), side, wins[side], merit[1:] if rules.tiebreaks else ())
        for side, merit in enumerate(merits)
    ]
    return tuple(sorted(found, key=lambda standing: standing.rank))
