"""What a tile may yet do, judged from the tiles that a seat has not seen."""

from collections import Counter

from kahvehane_okey.bot.yuzbir.moves import mover_of
from kahvehane_okey.rules.felt import right_of
from kahvehane_okey.rules.solver import SHAPES
from kahvehane_okey.rules.tiles import FACES, FULL_SET, Tile, Tiles, face_of, number_of
from kahvehane_okey.rules.yuzbir.melds import open_ends
from kahvehane_okey.rules.yuzbir.solver import MELD_SHAPES, Melds, tiles_in
from kahvehane_okey.rules.yuzbir.state import Sight101

_THREES = [SHAPES[bits] for bits in MELD_SHAPES if bits.bit_count() == 3]
# For each face, the pairs of faces that make a meld with it.
_PARTNERS = {
    face: [[other for other in three if other != face] for three in _THREES if face in three]
    for face in FACES
}
_FROM_A_MELD = 0.35  # a partner that would have to leave another meld counts for this much


def unseen_tiles(sight: Sight101) -> Counter[Tile]:
    felt = sight.felt
    face_up = [thrown.tile for pile in felt.discards for thrown in pile if not thrown.taken]
    return Counter(FULL_SET) - Counter([felt.indicator or "", *sight.rack, *face_up, *tiles_in(felt.melds)])


class Prospects:
    """Counts faces, so okeys are left out and false jokers stand for theirs."""

    def __init__(self, sight: Sight101, loose: Tiles) -> None:
        felt = sight.felt
        self._okey = felt.okey
        self._unseen = self._faces(tuple(unseen_tiles(sight).elements()))
        self._held = self._faces(sight.rack)
        self._loose = self._faces(loose)
        self._unwanted = self._faces(tuple(each.tile for each in felt.discards[right_of(mover_of(sight))]))

    def chance_of_a_meld(self, tile: Tile) -> float:
        """That the next draw makes a meld with it."""
        ways = 0.0
        for one, other in _PARTNERS[face_of(tile, self._okey)]:
            for held, wanted in ((one, other), (other, one)):
                if self._held[held]:
                    ways += self._unseen[wanted] * (1 if self._loose[held] else _FROM_A_MELD)
        return ways / self._unseen.total()

    def chance_of_laying_off(self, tile: Tile, melds: Melds) -> float:
        """That one more tile is the one missing between it and a run."""
        face = face_of(tile, self._okey)
        beside = [f"{face[0]}{number_of(face) + step}" for step in (-1, 1)]
        runs = [meld for meld in melds if meld.kind == "run"]
        missing = [
            each
            for each in beside
            if self._unseen[each]
            and each != self._okey
            and any(open_ends(run, each, self._okey) for run in runs)
        ]
        return sum(self._unseen[each] for each in missing) / self._unseen.total()

    def unseen_twins(self, tile: Tile) -> int:
        return self._unseen[face_of(tile, self._okey)]

    def use_to_next_player(self, tile: Tile) -> int:
        """The points of the melds that it could complete for them, summed over the ways to hold the rest."""
        face = face_of(tile, self._okey)
        if self._unwanted[face]:
            return 0
        return 3 * number_of(face) * self.unseen_partners(tile)

    def unseen_partners(self, tile: Tile) -> int:
        """The ways in which two unseen tiles make a meld with it."""
        partners = _PARTNERS[face_of(tile, self._okey)]
        return sum(self._unseen[one] * self._unseen[other] for one, other in partners)

    def _faces(self, tiles: Tiles) -> Counter[Tile]:
        return Counter(face_of(tile, self._okey) for tile in tiles if tile != self._okey)
