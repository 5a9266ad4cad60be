"""A file format in which a game's finished matches can be saved for other programs."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from kahvehane.config import installed
from kahvehane.contracts.fairness import NO_EXPORT
from kahvehane.records.table import Record
from kahvehane.refusal import Refused
from kahvehane.table.events import Event


class ExportFormat(NamedTuple):
    extension: str
    """The gateway serves the file at /api/tables/{table}/match.<extension>."""
    description: str
    write: Callable[[Record[Event], Sequence[str]], str]
    """Takes the players' names by seat. May refuse with `no_export`."""


def no_export(game: str) -> Refused:
    return NO_EXPORT(f"{game} has no such file format")


def export_formats() -> dict[str, ExportFormat]:
    return installed.parts("formats")
