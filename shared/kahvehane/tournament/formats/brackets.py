"""A knockout's tree, which may follow other rounds or have a consolation beside it."""

from collections.abc import Sequence

from kahvehane.tournament.events import Paired
from kahvehane.tournament.state import Match, Tournament

THIRD_PLACE = 1
"""Its place in the last round."""


def rounds_for(sides: int) -> int:
    return (sides - 1).bit_length()


def seed_line(seeds: int) -> list[int]:
    """From the top of the tree down. Better seeds meet later, and a number past the last is a bye."""
    line = [0]
    while len(line) < seeds:
        line = [each for seed in line for each in (seed, 2 * len(line) - 1 - seed)]
    return line


def first_round(number: int, by_seed: Sequence[int | None]) -> list[Paired]:
    line = [by_seed[seed] if seed < len(by_seed) else None for seed in seed_line(len(by_seed))]
    pairs = zip(line[::2], line[1::2], strict=True)
    return [
        Paired(number, place, tuple(side for side in pair if side is not None))
        for place, pair in enumerate(pairs)
    ]


def later_rounds(tournament: Tournament, tree: range) -> list[Paired]:
    """A match is due as soon as the two before it are decided. `tree` has the numbers of the rounds."""
    due = []
    for number in tree[1:]:
        for place in range(2 ** (tree[-1] - number)):
            before = decided(tournament, (number - 1, 2 * place), (number - 1, 2 * place + 1))
            if not before or (number, place) in tournament.matches:
                continue
            due.append(Paired(number, place, tuple(side for match in before for side in match.in_order[:1])))
            if number == tree[-1] and tournament.terms.third_place:
                losers = tuple(side for match in before for side in losers_of(tournament, match))
                due.append(Paired(number, THIRD_PLACE, losers))
    return due


def decided(tournament: Tournament, *keys: tuple[int, int]) -> list[Match]:
    """These matches, or none until all of them have a result."""
    found = [match for key in keys if (match := tournament.matches.get(key)) and match.result]
    return found if len(found) == len(keys) else []


def losers_of(tournament: Tournament, match: Match) -> list[int]:
    """Not one that stayed away."""
    if tournament.terms.rules and match.result and match.result.how == "awarded":
        return [side for side in match.sides if side != match.winner]
    return match.in_order[1:]


def progress(tournament: Tournament, tree: range) -> list[tuple[int, int]]:
    """By side: how many rounds of the tree it has reached, and whether it won the match for third place."""
    reached = [0] * len(tournament.sides)
    third = None
    for match in tournament.matches.values():
        if (match.round, match.place) == (tree[-1], THIRD_PLACE):
            third = next(iter(match.in_order), None)
        elif match.round in tree:
            for side in match.sides:
                reached[side] = tree.index(match.round) + 1 + (side in match.in_order[:1])
    return [(each, int(side == third)) for side, each in enumerate(reached)]


def goes_on_in(tournament: Tournament, tree: range, match: Match, side: int) -> bool:
    to_go = tree[-1] - match.round
    plays_for_third = to_go == 1 and tournament.terms.third_place and side in losers_of(tournament, match)
    return plays_for_third or (to_go > 0 and side in match.in_order[:1])


def winner_of(tournament: Tournament, final_round: int) -> int | None:
    final = tournament.matches.get((final_round, 0))
    return next(iter(final.in_order), None) if final else None


def sizes_of(tree: range, third_place: bool) -> dict[int, int]:
    """How many matches each round has."""
    sizes = {number: 2 ** (tree[-1] - number) for number in tree}
    if third_place and len(tree) > 1:
        sizes[tree[-1]] += 1
    return sizes
