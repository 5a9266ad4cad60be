"""Round robin, by the circle method. A round begins when the one before it is over."""

from collections import Counter

from kahvehane.tournament.events import Paired
from kahvehane.tournament.format import Format
from kahvehane.tournament.state import Tournament


def pairings(tournament: Tournament) -> list[Paired]:
    sides = len(tournament.sides)
    circle = list(range(sides + sides % 2))  # whoever meets the extra one rests
    played = tournament.last_round
    if tournament.unfinished or played == len(circle) - 1:
        return []
    turned = [0, *circle[1 + played :], *circle[1 : 1 + played]]
    pairs = [(turned[n], turned[-1 - n]) for n in range(len(circle) // 2)]
    return [
        Paired(played + 1, place, pair)
        for place, pair in enumerate(pair for pair in pairs if sides not in pair)
    ]


def merits(tournament: Tournament) -> list[tuple[int, ...]]:
    """Wins, then wins against those with as many, then points difference."""
    matches = tournament.matches.values()
    wins = Counter(match.winner for match in matches)
    among_tied = Counter(match.winner for match in matches if wins[match.sides[0]] == wins[match.sides[1]])
    difference: Counter[int] = Counter()
    for match in matches:
        if match.result and match.result.scores:
            lead = match.result.scores[0] - match.result.scores[1]
            difference[match.sides[0]] += lead
            difference[match.sides[1]] -= lead
    return [(wins[side], among_tied[side], difference[side]) for side in range(len(tournament.sides))]


FORMAT = Format("round_robin", pairings, merits, ("wins among tied", "difference"), max_players=12)
