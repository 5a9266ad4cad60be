"""Finding nats-server and PostgreSQL, and fetching them when they are missing or too old."""

import os
import platform
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click
from click import ClickException
from msgspec import Struct

from kahvehane.log.provision import SOUND_REPLICAS_FROM
from kahvehane.runtime.settings import read
from kahvehane_cli.local_servers import apt, nats_release


class ProgramSettings(Struct, frozen=True):
    server_path: str = ""
    """Folders to look in for installed servers, in place of PATH and the usual places."""
    programs: str = ""
    """The folder that fetched servers are unpacked into."""


class RequiredProgram(NamedTuple):
    title: str
    name: str
    oldest: tuple[int, ...]
    formula: str
    unpack: Callable[[Path], None]
    """With apt."""
    download: Callable[[Path], None] | None = None
    """From its makers, where apt has none that is new enough."""
    version_option: str = "--version"


class Program(NamedTuple):
    path: Path
    version: tuple[int, ...]
    environment: dict[str, str]


# Earlier versions cannot sync each write, and ignore some consumer filters.
NATS = RequiredProgram(
    "nats-server",
    "nats-server",
    (2, 10),
    "nats-server",
    partial(apt.unpack_nats, SOUND_REPLICAS_FROM, "trixie"),
    nats_release.unpack,
)
NATS_FOR_A_CLUSTER = NATS._replace(oldest=SOUND_REPLICAS_FROM)
POSTGRES = RequiredProgram("PostgreSQL", "postgres", (13,), "postgresql@17", apt.unpack_postgres)

_USUAL_PLACES = [
    "usr/sbin",
    "usr/bin",
    "usr/lib/postgresql/*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
]


def provide(wanted: RequiredProgram, major: int | None = None, folder: str = "") -> Program:
    """`major` is the version that existing data needs, if any. `folder` keeps a second copy apart."""
    settings = read(ProgramSettings)
    private = _private_folder(settings) / (folder or wanted.name)
    if program := _find(wanted, major, settings, private):
        return program
    click.echo(f"Fetching {wanted.title}…", err=True)
    formula = f"postgresql@{major}" if major else wanted.formula
    obstacles = []
    for fetch in _ways_to_fetch(wanted, formula):
        try:
            fetch(private)
        except ClickException as error:
            obstacles.append(error.message)
        if program := _find(wanted, major, settings, private):
            return program
    version = str(major) if major else f"{'.'.join(map(str, wanted.oldest))} or later"
    advice = (
        f"{wanted.title} {version} is needed, and could not be fetched. Put `{wanted.name}` on PATH, "
        f"or install Homebrew and run: brew install {formula}"
    )
    raise ClickException("\n".join([*obstacles, advice]))


def _ways_to_fetch(wanted: RequiredProgram, formula: str) -> Iterator[Callable[[Path], object]]:
    if shutil.which("apt-get"):
        yield wanted.unpack
    elif shutil.which("brew"):
        yield lambda _target: subprocess.run(["brew", "install", formula], check=False)
    if wanted.download:
        yield wanted.download


def _private_folder(settings: ProgramSettings) -> Path:
    if settings.programs:
        return Path(settings.programs).absolute()
    if os.geteuid() == 0:  # PostgreSQL will run as another user, who cannot enter root's home
        return Path("/var/cache/kahvehane")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "kahvehane"


def _find(
    wanted: RequiredProgram, major: int | None, settings: ProgramSettings, private: Path
) -> Program | None:
    for folder, environment in _places(settings, private):
        if (path := shutil.which(wanted.name, path=folder)) is None:
            continue
        said = subprocess.run(
            [path, wanted.version_option], env=os.environ | environment, capture_output=True, text=True
        )
        number = re.search(r"\d+(\.\d+)+", said.stdout)
        version = tuple(map(int, number[0].split("."))) if number else ()
        if version >= wanted.oldest and major in (None, version[0]):
            return Program(Path(path).resolve(), version, environment)
    return None


def _places(settings: ProgramSettings, private: Path) -> Iterator[tuple[Path, dict[str, str]]]:
    def usual(root: Path) -> list[Path]:
        return [folder for pattern in _USUAL_PLACES for folder in sorted(root.glob(pattern), reverse=True)]

    installed = [
        Path(each) for each in (settings.server_path or os.environ.get("PATH", "")).split(os.pathsep)
    ]
    for folder in installed if settings.server_path else installed + usual(Path("/")):
        yield folder, {}
    libraries = os.pathsep.join(map(str, private.glob(f"**/lib/{platform.machine()}-linux-gnu*")))
    for folder in usual(private):
        yield folder, {"LD_LIBRARY_PATH": libraries} if libraries else {}
