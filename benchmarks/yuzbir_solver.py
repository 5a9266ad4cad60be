"""`python -m benchmarks.yuzbir_solver`: the CPU time that `kahvehane yuzbir check` takes for a rack."""

import statistics
import time
from random import Random

from kahvehane_okey.cli.yuzbir.commands import Rack, check_rack
from kahvehane_okey.rules.tiles import COLOURS
from tests.support.vectors import vectors


def dense_racks(count: int) -> list[Rack]:
    """The hardest kind: both okeys, and 20 tiles from only three to seven neighbouring numbers."""
    chance = Random(1)
    racks = []
    for _ in range(count):
        width = chance.randint(3, 7)
        first = chance.randint(1, 12 - width)
        tiles = [f"{colour}{number}" for colour in COLOURS for number in range(first, first + width)] * 2
        racks.append(Rack("r12", (*chance.sample(tiles, 20), "r13", "r13")))
    return racks


def report(name: str, racks: list[Rack]) -> None:
    times = []
    for rack in racks:
        began = time.process_time()
        check_rack(rack)
        times.append(1000 * (time.process_time() - began))
    print(f"{len(racks)} {name}: median {statistics.median(times):.2f} ms, worst {max(times):.1f} ms")


def main() -> None:
    report("vectors", [Rack(case["indicator"], tuple(case["tiles"])) for case in vectors("okey101-racks")])
    report("dense racks", dense_racks(1000))


if __name__ == "__main__":
    main()
