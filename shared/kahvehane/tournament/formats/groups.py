"""Round robins in groups, and then a knockout of the first two of each."""

from functools import partial
from math import ceil

from kahvehane.tournament.events import Paired, Terms
from kahvehane.tournament.format import Bracket, Format, Group
from kahvehane.tournament.formats import brackets, round_robin
from kahvehane.tournament.state import Match, Tournament

USUAL_SIZE = 4
SMALLEST = 3
GO_ON = 2


def members_of(terms: Terms, sides: int) -> list[range]:
    """The draw deals them out. No group is larger than was asked, unless one would be too small."""
    count = min(ceil(sides / (terms.group_size or USUAL_SIZE)), sides // SMALLEST)
    return [range(group, sides, count) for group in range(count)]


def tree_of(terms: Terms, sides: int) -> range:
    groups = members_of(terms, sides)
    first = 1 + round_robin.rounds_for(len(groups[0]))
    return range(first, first + brackets.rounds_for(GO_ON * len(groups)))


def tables_of(tournament: Tournament) -> list[Group]:
    """The best first. The draw settles what the tie-breaks leave."""
    sides = len(tournament.sides)
    first = tree_of(tournament.terms, sides).start
    found = round_robin.merits_in([each for each in tournament.matches.values() if each.round < first], sides)
    return [
        sorted(((side, found[side]) for side in group), key=lambda row: row[1], reverse=True)
        for group in members_of(tournament.terms, sides)
    ]


def pairings(tournament: Tournament) -> list[Paired]:
    sides = len(tournament.sides)
    tree = tree_of(tournament.terms, sides)
    number = tournament.last_round + 1
    if number > tree.start:
        return brackets.later_rounds(tournament, tree)
    if tournament.unfinished:
        return []
    if number == tree.start:
        return brackets.first_round(number, _qualifiers(tournament))
    pairs = [
        (group[one], group[other])
        for group in members_of(tournament.terms, sides)
        for one, other in round_robin.pairs_in(number, len(group))
    ]
    return [Paired(number, place, pair) for place, pair in enumerate(pairs)]


def _qualifiers(tournament: Tournament) -> list[int | None]:
    """By seed. Winners have the byes, and each runner-up is in the other half from their group's winner."""
    through: list[list[int | None]] = [
        [*(side for side, _ in table if not tournament.is_out(side)), None, None]
        for table in tables_of(tournament)
    ]
    count = len(through)
    line = brackets.seed_line(GO_ON * count)
    top_half = set(line[: len(line) // 2])
    by_seed = [each[0] for each in through] + [None] * count
    free = list(range(count, GO_ON * count))
    for group, each in enumerate(through):
        seed = next(seed for seed in free if (seed in top_half) != (group in top_half))
        free.remove(seed)
        by_seed[seed] = each[1]
    return by_seed


def merits(tournament: Tournament) -> list[tuple[int, ...]]:
    """How far a side got in the knockout, or else its place in its group."""
    progress = brackets.progress(tournament, tree_of(tournament.terms, len(tournament.sides)))
    in_group = {side: -place for table in tables_of(tournament) for place, (side, _) in enumerate(table)}
    return [(reached, third if reached else in_group[side]) for side, (reached, third) in enumerate(progress)]


def goes_on(tournament: Tournament, match: Match, side: int) -> bool:
    tree = tree_of(tournament.terms, len(tournament.sides))
    if match.round in tree:
        return brackets.goes_on_in(tournament, tree, match, side)
    return tournament.last_round < tree.start


def champion(tournament: Tournament) -> int | None:
    return brackets.winner_of(tournament, tree_of(tournament.terms, len(tournament.sides))[-1])


def drawn_as(terms: Terms, sides: int) -> list[Bracket]:
    return [Bracket("main", brackets.sizes_of(tree_of(terms, sides), terms.third_place))]


FORMAT = Format(
    "groups",
    pairings,
    merits,
    options=("third_place", "group_size", "finals", "seeding"),
    vacancies=partial(round_robin.rest_in_first_round, pairings),
    brackets=drawn_as,
    groups=tables_of,
    pairs_by_scores=True,
    goes_on=goes_on,
    champion=champion,
)
