"""How a rack stands by melds and by pairs: now, and after each tile that could be drawn next."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from kahvehane_okey.bot.yuzbir.moves import mover_of
from kahvehane_okey.bot.yuzbir.packing import NUMBER, Packer, faces_in
from kahvehane_okey.bot.yuzbir.plans import way_of
from kahvehane_okey.bot.yuzbir.prospects import unseen_tiles
from kahvehane_okey.rules.solver import BIT, ONE_OF_EACH, SHAPES, most_pairs, pack
from kahvehane_okey.rules.tiles import FALSE_JOKER, NUMBERS, Tile, Tiles
from kahvehane_okey.rules.yuzbir.felt import Way
from kahvehane_okey.rules.yuzbir.melds import Meld, is_playable, open_ends
from kahvehane_okey.rules.yuzbir.scoring import FINISHED, UNOPENED
from kahvehane_okey.rules.yuzbir.solver import best_pairs
from kahvehane_okey.rules.yuzbir.state import Sight101


class Outlook(NamedTuple):
    """Scores are those of laying all that can be laid. What lies ahead is a mean over the unseen tiles."""

    by: Way
    distance: int
    """The points or pairs that it lacks to open."""
    score: int
    """Of the tiles that would be left, had it opened."""
    left: list[int]
    """Their numbers, the lowest first."""
    helping: int
    """The faces that would add to its melds or pairs. Once it can open, also those that can be laid off."""
    waiting: int
    """The points of the loose tiles that one draw could put to use."""
    gains: list[tuple[int, float]]
    """Each draw that adds points or a pair: how much, and its chance."""
    next_score: float
    """After one more turn, if that ended the hand."""
    next_left: float
    """The same, had it opened, and without what a finish earns."""
    finishing: float
    """The chance to finish on the next turn."""
    placing: float
    """The chance that fewer tiles are left after it."""


class Outlooks:
    """For the rack of one sight, and for that rack after any one discard."""

    def __init__(self, sight: Sight101) -> None:
        felt = sight.felt
        assert felt.indicator
        self._indicator = felt.indicator
        self._okey = felt.okey
        self._opened = way_of(sight)
        ways: list[Way] = [self._opened] if self._opened else ["melds", "pairs"]
        self._needed = {by: 0 if self._opened else felt.needed_to_open(mover_of(sight), by) for by in ways}
        self._takes_pairs = felt.may_lay(mover_of(sight), "pairs")
        self._places = [place for meld in felt.melds for place in _places_on(meld, felt.okey)]
        self.unseen = unseen_tiles(sight)
        total = self.unseen.total()
        self._chances = {bit: self.unseen[self._tile_for(face)] / total for face, bit in BIT.items()}
        self._chance_of_an_okey = self.unseen[felt.okey] / total
        self._packer = Packer(*pack(felt.indicator, sight.rack if "melds" in ways else ()))
        self._known: dict[int, tuple[list[int], int]] = {}

    def of(self, rack: Tiles) -> list[Outlook]:
        """By the way that the seat has opened, or else by melds and by pairs."""
        hand, okeys = pack(self._indicator, rack)
        return [
            self._by_melds(hand, okeys) if by == "melds" else self._by_pairs(hand, okeys)
            for by in self._needed
        ]

    def groups(self, rack: Tiles, by: Way) -> tuple[Tiles, ...]:
        if by == "pairs":
            return tuple(pair.tiles for pair in best_pairs(self._indicator, rack))
        return tuple(
            tuple(self._okey if BIT[face] & wild else self._tile_for(face) for face in SHAPES[shape])
            for shape, wild in self._packer.best(*pack(self._indicator, rack)).melds
        )

    def helping_tiles(self, outlook: Outlook) -> Tiles:
        tiles = [self._tile_for(face) for face, bit in BIT.items() if bit & outlook.helping]
        if tiles:
            tiles.append(self._okey)
        return tuple(tile for tile in tiles if self.unseen[tile])

    def _tile_for(self, face: Tile) -> Tile:
        return FALSE_JOKER if face == self._okey else face

    def _by_melds(self, hand: int, okeys: int) -> Outlook:
        points, loose, _ = self._packer.best(hand, okeys)
        return self._outlook("melds", points, loose, self._packer.after_draws(hand, okeys), 0)

    def _by_pairs(self, hand: int, okeys: int) -> Outlook:
        pairs = most_pairs(hand, okeys)
        singles = hand & ONE_OF_EACH
        better = {bit: (pairs + 1, singles - bit) for bit in NUMBER if bit & singles}
        return self._outlook("pairs", pairs, singles, better, okeys)

    def _outlook(
        self, by: Way, size: int, loose: int, better: dict[int, tuple[int, int]], okeys: int
    ) -> Outlook:
        """`better` has the size and the loose tiles after each draw that adds to it.

        Each of `okeys` is paired with one of the highest tiles that are left.
        """
        needed = self._needed[by]
        factor = 2 if by == "pairs" else 1
        numbers, wanted = self._left(loose)
        left = numbers[: max(0, len(numbers) - okeys)]
        better_or_laid = {bit: (size, loose + bit) for bit in NUMBER if bit & wanted} | better
        # Each draw: the size, the points left after the discard, the tiles left before it, and its chance.
        draws = []
        for bit, (new_size, new_loose) in better_or_laid.items():
            after = self._left(new_loose)[0]
            count = max(0, len(after) - okeys)
            draws.append((new_size, sum(after[: max(0, count - 1)]), count, self._chances[bit]))
        if draws:  # an okey stands for the best of them
            sizes, points_left, counts, _ = zip(*draws, strict=True)
            draws.append((max(sizes), min(points_left), min(counts), self._chance_of_an_okey))
        useless = [0.0] * (NUMBERS + 1)
        for bit, chance in self._chances.items():
            if bit not in better_or_laid:
                useless[NUMBER[bit]] += chance
        points = sum(left)
        highest = left[-1] if left else 0
        draws += [
            (size, points - max(0, highest - number), len(left) + 1, chance)
            for number, chance in enumerate(useless)
        ]
        next_score = next_left = finishing = placing = 0.0
        for new_size, new_points, count, chance in draws:
            finishes = count <= 1 and new_size >= needed
            score = UNOPENED if new_size < needed else FINISHED if finishes else factor * new_points
            next_score += chance * score
            next_left += chance * factor * new_points
            finishing += chance * finishes
            placing += chance * (count <= len(left))
        used = 0
        for bit, (_, new_loose) in better.items():
            if self._chances[bit]:
                used |= faces_in(loose) & ~faces_in(new_loose)
        return Outlook(
            by,
            max(0, needed - size),
            factor * points,
            left,
            sum(better if size < needed else better_or_laid),
            sum(_numbers_in(used)),
            [(new_size - size, chance) for new_size, _, _, chance in draws if new_size > size],
            next_score,
            next_left,
            finishing,
            placing,
        )

    def _left(self, loose: int) -> tuple[list[int], int]:
        """The numbers of the tiles that the table does not take, and the faces that it would take next."""
        if loose not in self._known:
            hand = loose
            wanted = 0
            for place in self._places:
                for faces in place:
                    if not (held := faces_in(hand) & faces):
                        wanted |= faces
                        break
                    hand -= held & -held
            if self._takes_pairs:
                hand &= ONE_OF_EACH
                wanted |= hand
            self._known[loose] = sorted(_numbers_in(hand)), wanted
        return self._known[loose]


def _numbers_in(hand: int) -> Iterator[int]:
    while hand:
        present = faces_in(hand)
        lowest = present & -present
        hand -= lowest
        yield NUMBER[lowest]


@lru_cache(1024)
def _places_on(meld: Meld, okey: Tile) -> list[list[int]]:
    """Each place: the faces that it takes, and at the end of a run also the face that it takes after that."""
    tiles = {bit: FALSE_JOKER if face == okey else face for face, bit in BIT.items()}
    fitting = [bit for bit, tile in tiles.items() if is_playable([meld], tile, okey)]
    if meld.kind != "run":
        return [[sum(fitting)]]
    places = []
    for bit in fitting:
        beyond = [bit << 2 if end == "high" else bit >> 2 for end in open_ends(meld, tiles[bit], okey)]
        places.append([bit, *(each for each in beyond if abs(NUMBER.get(each, -1) - NUMBER[bit]) == 1)])
    return places
