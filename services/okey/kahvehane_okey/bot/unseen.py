"""The tiles that a bot has not seen, and the features from which the model tells how soon each will come.

Most of them are on other racks. One that lies in a group there never comes, and the discards hint at those.
"""

from collections import Counter

from kahvehane_okey.bot.neighbours import OF_COLOUR, PARTNERS, faces_in, near_in_runs_and_sets
from kahvehane_okey.bot.situation import Situation
from kahvehane_okey.rules.deal import PILE
from kahvehane_okey.rules.solver import BIT
from kahvehane_okey.rules.tiles import FACES, FALSE_JOKER, okey_of

KNOWN_TO_BE_HELD = 4
"""A tile that somebody took counts for as many unseen copies."""


class Unseen:
    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        okey = okey_of(situation.indicator)
        seen = Counter((situation.indicator, *situation.tiles, *situation.discards, *situation.taken))
        self.okeys = max(0, 2 - seen[okey])
        self.copies = {BIT[face]: max(0, 2 - seen[FALSE_JOKER if face == okey else face]) for face in FACES}
        """By the face's bit."""
        self.pile = PILE // 2 if situation.pile is None else situation.pile

    def ways_to_group(self, bit: int, held: int, unwanted: int) -> tuple[int, int, int]:
        """The ways to hold the rest of a run, of a set, or of either with a face that is `unwanted`."""
        in_runs = in_sets = doubted = 0
        for one, other in PARTNERS[bit]:
            ways = KNOWN_TO_BE_HELD if one & held else self.copies[one]
            ways *= KNOWN_TO_BE_HELD if other & held else self.copies[other]
            if (one | other) & unwanted:
                doubted += ways
            elif one & OF_COLOUR[bit]:
                in_runs += ways
            else:
                in_sets += ways
        return in_runs, in_sets, doubted

    def arrival_features(self) -> dict[int, list[float]]:
        """For each face of which a copy is unseen."""
        situation = self._situation
        taken = faces_in(situation.indicator, situation.taken)
        by_left = faces_in(situation.indicator, situation.left_discarded)
        by_others = faces_in(
            situation.indicator, tuple(Counter(situation.discards) - Counter(situation.next_passed))
        )
        return {
            bit: [
                copies,
                *self.ways_to_group(bit, taken, by_left),
                *near_in_runs_and_sets(bit, taken),
                *near_in_runs_and_sets(bit, by_left),
                *near_in_runs_and_sets(bit, by_others),
                bool(bit & by_left),
                bool(bit & by_others),
                self.pile,
            ]
            for bit, copies in self.copies.items()
            if copies
        }
