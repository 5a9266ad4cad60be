"""The features from which the model tells whether the next player would take a discard."""

from kahvehane_okey.bot.neighbours import faces_in, near_in_runs_and_sets
from kahvehane_okey.bot.situation import Situation
from kahvehane_okey.bot.unseen import Unseen
from kahvehane_okey.rules.tiles import Tile


def feeding_features(situation: Situation, unseen: Unseen, tile: Tile) -> list[float]:
    """For a tile that is not an okey."""
    indicator = situation.indicator
    bit = faces_in(indicator, (tile,))
    took = faces_in(indicator, situation.next_took)
    discarded = faces_in(indicator, situation.next_discarded)
    just_discarded = faces_in(indicator, situation.next_discarded[-2:])
    passed = faces_in(indicator, situation.next_passed)
    return [
        *unseen.ways_to_group(bit, took, discarded),
        *(count for faces in (took, discarded, passed) for count in near_in_runs_and_sets(bit, faces)),
        *(bool(bit & faces) for faces in (took, discarded, just_discarded, passed)),
        unseen.copies[bit],
        unseen.okeys,
        unseen.pile,
        len(situation.next_took),
    ]
