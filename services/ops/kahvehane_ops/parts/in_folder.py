"""Checking a data folder before its servers start, since they would make a missing part anew."""

from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

from kahvehane.config.settings import Settings
from kahvehane_ops.local_servers.folder import (
    KEY_FILES,
    SITE_ID,
    DataFolder,
    require_no_unfinished_restore,
    sync_folder,
    write_private,
)
from kahvehane_ops.local_servers.supervisor import replica_name
from kahvehane_ops.parts.problems import Part, Problem, foreign, lost, refuse

_CREATING = "creating"
"""A file that is there from the first start of an empty folder until the site has been made."""
_STREAMS = "jetstream/*/streams/*"
_SIGNS_OF_A_SITE = (
    f"*/{SITE_ID}",
    f"nats*/{_STREAMS}",
    "postgres/data",
    "archive/tables",
    "run/targets.json",
)


def require_whole_folder(path: Path, settings: Settings, given_up: Collection[Part] = ()) -> None:
    """Call it while holding the folder. An empty one is marked as the folder of a new site."""
    require_no_unfinished_restore(path)
    if is_new(path):
        return
    if not _has_held_a_site(path):
        write_private(path / _CREATING, b"")
        return
    refuse(each for each in _missing_parts(path, settings) if each.part not in given_up)
    refuse(_foreign_parts(path))


def is_new(path: Path) -> bool:
    return (path / _CREATING).exists()


def site_of_folder(path: Path) -> str | None:
    return _ids(path).get("secrets")


def mark_folder(path: Path, site: str) -> None:
    (path / "secrets").mkdir(mode=0o700, exist_ok=True)
    ids = _ids(path)
    for part in _marked_parts(path):
        if ids.get(part.name) != site:
            write_private(part / SITE_ID, f"{site}\n".encode())
    if is_new(path):
        (path / _CREATING).unlink()
        sync_folder(path)


def _has_held_a_site(path: Path) -> bool:
    """Keys alone may have been put there for a new site."""
    has_keys = any(path.glob("secrets/*-keys")) and any(path.glob("secrets/*-password"))
    return has_keys or any(any(path.glob(sign)) for sign in _SIGNS_OF_A_SITE)


def _missing_parts(path: Path, settings: Settings) -> Iterator[Problem]:
    if not settings.nats_url:
        yield from _missing_nodes(path)
    if not settings.database_url and not (path / "postgres/data/PG_VERSION").exists():
        yield lost("database", f"the database in {path / 'postgres'} is missing or empty")
    files = [file for setting, file in KEY_FILES.values() if not getattr(settings, setting)]
    if gone := [file for file in files if not (path / "secrets" / file).exists()]:
        yield lost("keys", f"the keys are missing: {path / 'secrets'} lacks {' and '.join(gone)}")


def _missing_nodes(path: Path) -> Iterator[Problem]:
    nodes = [path / replica_name("nats", n) for n in range(DataFolder.nats_nodes(path) or 1)]
    empty = [node for node in nodes if not any(node.glob(_STREAMS))]
    if 2 * len(empty) > len(nodes):
        yield lost("streams", f"the streams in {', '.join(map(str, empty))} are missing or empty")
        return
    for node in empty:
        if not node.exists():
            advice = "Put it back, or make it as an empty folder, which the other nodes then fill."
            yield Problem("streams", f"the NATS node's folder {node} is missing", advice)


def _foreign_parts(path: Path) -> list[Problem]:
    ids = _ids(path)
    counts = Counter(ids.values()).most_common()
    if len(counts) < 2:
        return []
    (usual, most), (_, next_most), *_ = counts
    if most == next_most:
        return [foreign(f"{', '.join(str(path / part) for part in ids)} are not of one site")]
    return [foreign(f"{path / part} is another site's") for part, site in ids.items() if site != usual]


def _marked_parts(path: Path) -> list[Path]:
    parts = [*sorted(path.glob("nats-[0-9]")), *(path / name for name in ("nats", "postgres", "secrets"))]
    return [part for part in parts if part.is_dir()]


def _ids(path: Path) -> dict[str, str]:
    files = (part / SITE_ID for part in _marked_parts(path))
    return {file.parent.name: file.read_text(errors="replace").strip() for file in files if file.exists()}
