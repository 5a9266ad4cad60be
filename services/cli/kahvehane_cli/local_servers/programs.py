"""Finding nats-server and PostgreSQL, and fetching them when they are missing or too old."""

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

from kahvehane.log.provision import SOUND_REPLICAS_FROM
from kahvehane.runtime.settings import read
from kahvehane_cli.local_servers import apt, nats_release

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
    """From its makers, where apt has none that is current."""
    version_option: str = "--version"
    current: tuple[int, ...] = ()
    """For a program of one file: the version that is preferred to earlier ones, wherever it can be had."""
    unpack_current: Callable[[Path], None] | None = None
    """With apt."""


class Program(NamedTuple):
    path: Path
    version: tuple[int, ...]
    environment: dict[str, str]


CURRENT_NATS = tuple(map(int, nats_release.VERSION.split(".")))
# Earlier versions cannot sync each write, and ignore some consumer filters.
NATS = RequiredProgram(
    "nats-server",
    "nats-server",
    (2, 10),
    "nats-server",
    partial(apt.unpack_nats, SOUND_REPLICAS_FROM, "trixie"),
    nats_release.unpack,
    current=CURRENT_NATS,
    unpack_current=partial(apt.unpack_nats, CURRENT_NATS, "sid"),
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


def provide(
    wanted: RequiredProgram, major: int | None = None, folder: str = "", update: bool = False
) -> Program:
    """`major` is the version that existing data needs, if any. `folder` keeps a second copy apart.

    With `update`, a current version is fetched even if an earlier one would do.
    """
    settings = read(ProgramSettings)
    private = _private_folder(settings) / (folder or wanted.name)
    program = _find(wanted, major, settings, private)
    if program and not (update and _is_outdated(wanted, program, settings, private)):
        return program
    click.echo(f"Fetching {wanted.title}…", err=True)
    formula = f"postgresql@{major}" if major else wanted.formula
    obstacles = []
    for fetch in _ways_to_fetch(wanted, formula, only_current=program is not None):
        try:
            if wanted.current:
                _fetch_if_newer(wanted, fetch, private)
            else:
                fetch(private)
        except ClickException as error:
            obstacles.append(error.message)
        program = _find(wanted, major, settings, private)
        if program and program.version >= wanted.current:
            return program
    if program:
        click.echo(
            "\n".join([*obstacles, f"No current {wanted.title} was found; an earlier one will do."]), err=True
        )
        return program
    version = str(major) if major else f"{'.'.join(map(str, wanted.oldest))} or later"
    advice = (
        f"{wanted.title} {version} is needed, and could not be fetched. Put `{wanted.name}` on PATH, "
        f"or install Homebrew and run: brew install {formula}"
    )
    raise ClickException("\n".join([*obstacles, advice]))


def _is_outdated(wanted: RequiredProgram, program: Program, settings: ProgramSettings, private: Path) -> bool:
    """One that the operator has chosen with `server_path` is left alone."""
    is_chosen = settings.server_path and not program.path.is_relative_to(private.resolve())
    return program.version < wanted.current and not is_chosen


def _ways_to_fetch(wanted: RequiredProgram, formula: str, only_current: bool) -> Iterator[_Fetch]:
    has_apt = shutil.which("apt-get")
    if has_apt and wanted.unpack_current:
        yield wanted.unpack_current
    if not has_apt and shutil.which("brew"):
        yield lambda _target: subprocess.run(["brew", "install", formula], check=False)
    if wanted.download:
        yield wanted.download
    if has_apt and not only_current:
        yield wanted.unpack


def _fetch_if_newer(wanted: RequiredProgram, fetch: _Fetch, private: Path) -> None:
    """It replaces the old one in one step, and only if it runs here. A running server is not disturbed."""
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
    """The first that is current, or else the newest. `server_path` is followed as it stands."""
    usable = []
    for folder, environment in _places(settings, private):
        if (path := shutil.which(wanted.name, path=folder)) is None:
            continue
        program = Program(Path(path).resolve(), _version_of(wanted, Path(path), environment), environment)
        if program.version >= wanted.oldest and major in (None, program.version[0]):
            if settings.server_path or program.version >= wanted.current:
                return program
            usable.append(program)
    return max(usable, key=lambda each: each.version, default=None)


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
