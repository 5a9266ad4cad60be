"""A knockout whose losers, up to the quarter-finals, go on in a second one. Later losers enter it later."""

from typing import NamedTuple

from kahvehane.tournament.events import Paired, Terms
from kahvehane.tournament.format import Bracket, Format
from kahvehane.tournament.formats import brackets, knockout
from kahvehane.tournament.state import Match, Tournament


class _Round(NamedTuple):
    matches: int
    joining: int | None
    """The round of the main knockout whose losers join here."""


def _rounds_for(sides: int) -> dict[int, _Round]:
    """They are numbered after the main final, though they are played beside the main rounds."""
    final = brackets.rounds_for(sides)
    rounds = []
    for main in range(1, final - 1):
        losers = 2 ** (final - main)
        if main > 2:
            rounds.append(_Round(losers, None))
        rounds.append(_Round(losers // 2 if main == 1 else losers, main))
    while rounds and rounds[-1].matches > 1:
        rounds.append(_Round(rounds[-1].matches // 2, None))
    return dict(enumerate(rounds, start=final + 1))


def pairings(tournament: Tournament) -> list[Paired]:
    due = knockout.pairings(tournament)
    for number, each in _rounds_for(len(tournament.sides)).items():
        for place in range(each.matches):
            won, lost = _feeders(number, each, place)
            if (number, place) in tournament.matches or not brackets.decided(tournament, *won, *lost):
                continue
            winners = [side for key in won for side in tournament.matches[key].in_order[:1]]
            losers = [
                side for key in lost for side in brackets.losers_of(tournament, tournament.matches[key])
            ]
            due.append(Paired(number, place, (*winners, *losers)))
    return due


def _feeders(number: int, own: _Round, place: int) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """The matches whose winners, and those whose losers, meet here."""
    if own.joining is None:
        return [(number - 1, 2 * place), (number - 1, 2 * place + 1)], []
    if own.joining == 1:
        return [], [(1, 2 * place), (1, 2 * place + 1)]
    # From the far end of the draw, and next time from the near end, so that few meet a second time.
    opposite = own.matches - 1 - place if own.joining % 2 == 0 else place ^ 1
    return [(number - 1, place)], [(own.joining, opposite)]


def merits(tournament: Tournament) -> list[tuple[int, ...]]:
    """The semi-finalists come first, and the others as far as they got in the consolation."""
    semi_final = brackets.rounds_for(len(tournament.sides)) - 1
    consoled = [0] * len(tournament.sides)
    for match in tournament.matches.values():
        for side in match.sides if match.round > semi_final + 1 else ():
            consoled[side] = match.round + (side in match.in_order[:1])
    return [
        (1, reached, third)
        if reached >= semi_final
        else (0, consoled[side], 0 if consoled[side] else reached)
        for side, (reached, third) in enumerate(knockout.merits(tournament))
    ]


def goes_on(tournament: Tournament, match: Match, side: int) -> bool:
    rounds = _rounds_for(len(tournament.sides))
    if match.round in rounds:
        return match.round + 1 in rounds and side in match.in_order[:1]
    is_consoled = any(each.joining == match.round for each in rounds.values())
    return knockout.goes_on(tournament, match, side) or (
        is_consoled and side in brackets.losers_of(tournament, match)
    )


def drawn_as(terms: Terms, sides: int) -> list[Bracket]:
    sizes = {number: each.matches for number, each in _rounds_for(sides).items()}
    return knockout.drawn_as(terms, sides) + ([Bracket("consolation", sizes)] if sizes else [])


FORMAT = Format(
    "consolation",
    pairings,
    merits,
    options=("third_place", "finals", "seeding"),
    brackets=drawn_as,
    goes_on=goes_on,
    champion=knockout.champion,
    places_shown=5,
)
