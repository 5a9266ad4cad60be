"""`python -m benchmarks.records`: how fast five-point matches are verified, signature and all."""

import json
import tempfile
import time
from pathlib import Path

from kahvehane.records.signing import public_key
from kahvehane_audit import verify
from kahvehane_tavla.bot.evaluator import engine
from kahvehane_tavla.bot.levels import choose
from kahvehane_tavla.bot.search import PlayRanker
from kahvehane_tavla.bot.stakes import NO_MATCH
from kahvehane_tavla.rules import Play
from tests.support.offline_table import SIGNING_KEY, OfflineTable
from tests.support.site import kahvehane

MATCHES = 300


def match_between_ortas(seed: int) -> bytes:
    table, ranker = OfflineTable(seed=seed), PlayRanker(engine(), NO_MATCH)
    while not table.table.outcome:
        table.wait(3000)
        if turn := table.table.turn:
            moves = choose("medium", ranker, table.state.board(turn.seat), table.state.dice).moves
            table.send(turn.seat, Play(moves, turn=turn.number))
    return json.dumps(table.revealed().record()).encode()


def main() -> None:
    records, key = list(map(match_between_ortas, range(MATCHES))), public_key(SIGNING_KEY)
    began = time.perf_counter()
    turns = sum(verify(each, [key]).turns for each in records) / MATCHES
    print(f"on one core: {MATCHES / (time.perf_counter() - began):.0f} a second, of {turns:.0f} turns")
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{n}.json") for n in range(MATCHES)]
        for file, record in zip(files, records, strict=True):
            file.write_bytes(record)
        began = time.perf_counter()
        kahvehane("verify", "--key", key, *files, check=True)
        print(f"the command, its start included: {MATCHES / (time.perf_counter() - began):.0f} a second")


if __name__ == "__main__":
    main()
