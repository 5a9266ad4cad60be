"""Writing the dataset. Rows go to temporary files as they come, so memory does not grow with the log."""

from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import duckdb
from msgspec import json

from kahvehane_audit.dataset.rows import COLUMNS, Row

_MEMORY_LIMIT = "200MB"
_ROWS_IN_A_GROUP = 30_000


class DatasetWriter:
    """Nothing in the folder changes until `finish`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._resources = ExitStack()

    def __enter__(self) -> Self:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._scratch = Path(self._resources.enter_context(TemporaryDirectory(dir=self._folder)))
        self._lines = {
            name: self._resources.enter_context((self._scratch / name).open("wb")) for name in COLUMNS
        }
        return self

    def __exit__(self, *_error: object) -> None:
        self._resources.close()

    def add(self, rows_by_file: dict[str, list[Row]]) -> None:
        for name, rows in rows_by_file.items():
            self._lines[name].write(json.Encoder().encode_lines(rows))

    def finish(self) -> None:
        """A table's id is the key to a private table, so only their owner can read the files."""
        settings = {
            "memory_limit": _MEMORY_LIMIT,
            "threads": "1",
            "temp_directory": str(self._scratch / "spill"),
        }
        with duckdb.connect(config=dict(settings)) as database:
            for name, columns in COLUMNS.items():
                self._lines[name].close()
                rows = database.read_json(
                    str(self._scratch / name), columns=columns, format="newline_delimited"
                )
                made = self._scratch / f"{name}.parquet"
                rows.write_parquet(str(made), compression="zstd", row_group_size=_ROWS_IN_A_GROUP)
                made.chmod(0o600)
        for made in self._scratch.glob("*.parquet"):
            made.replace(self._folder / made.name)
