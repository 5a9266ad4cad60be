"""Finding nats-server, PostgreSQL and restic, and fetching them when they are missing or too old."""

import os
import platform
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click
from click import ClickException
from msgspec import Struct

from kahvehane.config.settings import read
from kahvehane.log.provision import OLDEST_SERVER
from kahvehane_ops.local_servers import apt, nats_release

_Fetch = Callable[[Path], object]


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
    is_one_file: bool = False
    """Then a fetched one replaces an older one in one step, and only if it runs here."""


class Program(NamedTuple):
    path: Path
    version: tuple[int, ...]
    environment: dict[str, str]


NATS = RequiredProgram(
    "nats-server",
    "nats-server",
    OLDEST_SERVER,
    "nats-server",
    partial(apt.unpack_nats, OLDEST_SERVER, "sid"),
    nats_release.unpack,
    is_one_file=True,
)
POSTGRES = RequiredProgram("PostgreSQL", "postgres", (13,), "postgresql@17", apt.unpack_postgres)
RESTIC = RequiredProgram(
    "restic", "restic", (0, 14), "restic", partial(apt.unpack_package, "restic"), version_option="version"
)

_USUAL_PLACES = [
    "usr/sbin",
    "usr/bin",
    "usr/lib/postgresql/*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
]


def provide(wanted: RequiredProgram, major: int | None = None) -> Program:
    """`major` is the version that existing data needs, if any."""
    settings = read(ProgramSettings)
    private = _private_folder(settings) / wanted.name
    if program := _find(wanted, major, settings, private):
        return program
    click.echo(f"Fetching {wanted.title}…", err=True)
    formula = f"postgresql@{major}" if major else wanted.formula
    obstacles = []
    for fetch in _ways_to_fetch(wanted, formula):
        try:
            if wanted.is_one_file:
                _fetch_if_newer(wanted, fetch, private)
            else:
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


def _ways_to_fetch(wanted: RequiredProgram, formula: str) -> Iterator[_Fetch]:
    if shutil.which("apt-get"):
        yield wanted.unpack
    elif shutil.which("brew"):
        yield lambda _target: subprocess.run(["brew", "install", formula], check=False)
    if wanted.download:
        yield wanted.download


def _fetch_if_newer(wanted: RequiredProgram, fetch: _Fetch, private: Path) -> None:
    """A running server is not disturbed."""
    place = Path("usr/sbin", wanted.name)
    (private / place).parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=private.parent, prefix="fetching-") as folder:
        fetched = Path(folder, wanted.name)
        fetch(fetched)
        if _version_of(wanted, fetched / place, {}) > _version_of(wanted, private / place, {}):
            with (fetched / place).open("rb") as file:
                os.fsync(file.fileno())
            (fetched / place).replace(private / place)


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
        program = Program(Path(path).resolve(), _version_of(wanted, Path(path), environment), environment)
        if program.version >= wanted.oldest and major in (None, program.version[0]):
            return program
    return None


def _version_of(wanted: RequiredProgram, path: Path, environment: dict[str, str]) -> tuple[int, ...]:
    """Empty if it is missing, or does not run on this machine."""
    try:
        said = subprocess.run(
            [path, wanted.version_option], env=os.environ | environment, capture_output=True, text=True
        )
    except OSError:
        return ()
    number = re.search(r"\d+(\.\d+)+", said.stdout)
    return tuple(map(int, number[0].split("."))) if number else ()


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
