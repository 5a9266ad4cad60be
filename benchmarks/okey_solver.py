"""`python -m benchmarks.okey_solver`: the solver's speed over the vectors. It keeps no cache."""

import time
from collections.abc import Callable

from kahvehane_okey.rules.solver import in_groups, wins_by_groups, wins_by_pairs
from kahvehane_okey.rules.tiles import HAND, Tile, Tiles
from tests.support.vectors import vectors

ROUNDS = 20


def wins(indicator: Tile, tiles: Tiles) -> bool:
    return wins_by_groups(indicator, tiles) or wins_by_pairs(indicator, tiles)


def microseconds(solve: Callable[[Tile, Tiles], object], hands: list[tuple[Tile, Tiles]]) -> float:
    began = time.process_time()
    for hand in hands * ROUNDS:
        solve(*hand)
    return 1e6 * (time.process_time() - began) / (ROUNDS * len(hands))


def main() -> None:
    hands = [(case["indicator"], tuple(case["tiles"])) for case in vectors("okey-hands")]
    whole = [hand for hand in hands if len(hand[1]) == HAND]
    print(f"win check: {microseconds(wins, whole):.0f} µs, over {len(whole)} hands")
    print(f"arrangement: {microseconds(in_groups, hands):.0f} µs, over {len(hands)} hands")


if __name__ == "__main__":
    main()
