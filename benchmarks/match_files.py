"""The CPU time to read the slowest `.mat` files that the site takes."""

from contextlib import suppress
from functools import partial

from kahvehane_tavla.formats.mat_reader import read_mat
from kahvehane_tavla.formats.mat_text import MatFault
from tests.support.slow_inputs import cpu_of, slowest_match_files


def read(text: str) -> None:
    with suppress(MatFault):
        read_mat(text)


def main() -> None:
    for name, text in slowest_match_files().items():
        seconds = min(cpu_of(partial(read, text)) for _ in range(3))
        print(f"{name}: {len(text) // 1024} KB, {1000 * seconds:.0f} ms")


if __name__ == "__main__":
    main()
