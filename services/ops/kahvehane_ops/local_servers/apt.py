"""Unpacking the system's own packages into a private folder: no root, no daemon, no change to the system."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from click import ClickException

_DEBIAN_KEYS = "/usr/share/keyrings/debian-archive-keyring.gpg"
# Perl is for Debian's cluster scripts and LLVM for compiling queries. Neither is used here.
_UNUSED = re.compile(r"perl|llvm|libz3|libgdbm")


def unpack_nats(oldest: tuple[int, ...], debian_suite: str, target: Path) -> None:
    """The system's own if that is new enough, or else a later Debian's, from this machine's mirror."""
    with private_apt(target) as apt:
        offered = re.search(r"Candidate: (\d+)\.(\d+)\.(\d+)", apt.run("apt-cache", "policy", "nats-server"))
        if not offered or tuple(map(int, offered.groups())) < oldest:
            mirrors = apt.run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()
            if not mirrors:
                return
            apt.use_only(f"deb [signed-by={_DEBIAN_KEYS}] {mirrors[0]} {debian_suite} main")
        apt.unpack(["nats-server"], target)


def unpack_postgres(target: Path) -> None:
    with private_apt(target) as apt:
        server = re.search(r"postgresql-(\d+)", apt.run("apt-cache", "depends", "postgresql"))
        if server:
            apt.unpack(sorted({server[0], "libpq5", *apt.libraries_lacking(server[0])}), target)


def unpack_package(name: str, target: Path) -> None:
    with private_apt(target) as apt:
        apt.unpack([name], target)


class _Apt:
    """apt, with package lists and a cache of its own."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        (folder / "lists/partial").mkdir(parents=True)
        self._options = {
            "Dir::State::Lists": folder / "lists",
            "Dir::Cache": folder / "cache",
            "Acquire::Languages": "none",
            "Acquire::Retries": 3,
            "APT::Sandbox::User": "root",  # means "stay who you are": apt's own user cannot enter the folder
        }
        (folder / "cache/archives/partial").mkdir(parents=True)

    def run(self, *command: str, check: bool = True) -> str:
        options = [f"-o{name}={value}" for name, value in self._options.items()]
        done = subprocess.run(
            [command[0], *options, *command[1:]],
            cwd=self._folder,
            env=os.environ | {"LC_ALL": "C"},
            capture_output=True,
            text=True,
        )
        if check and done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2]
            raise ClickException(
                f"`{' '.join(command)}` failed ({cause}). Put that right, then run: kahvehane setup"
            )
        return done.stdout

    def update(self) -> None:
        self.run("apt-get", "update", check=False)  # one broken source among several does no harm
        if not any((self._folder / "lists").glob("*Packages*")):
            raise ClickException("apt cannot reach its package sources. When it can, run: kahvehane setup")

    def libraries_lacking(self, package: str) -> list[str]:
        plan = self.run("apt-get", "install", "--simulate", "--no-install-recommends", package)
        libraries = re.findall(r"^Inst (lib\S+)", plan, re.MULTILINE)
        return [name for name in libraries if not _UNUSED.search(name)]

    def use_only(self, source: str) -> None:
        (self._folder / "sources.list").write_text(source + "\n")
        self._options |= {"Dir::Etc::sourcelist": self._folder / "sources.list", "Dir::Etc::sourceparts": "-"}
        self.update()

    def unpack(self, packages: list[str], target: Path) -> None:
        self.run("apt-get", "download", *packages)
        unpacked = self._folder / "unpacked"
        for archive in self._folder.glob("*.deb"):
            subprocess.run(["dpkg", "--extract", archive, unpacked], check=True)
        # Moved into place whole, so that an interrupted fetch leaves nothing that looks finished.
        if target.exists():
            target.rename(self._folder / "replaced")
        unpacked.rename(target)


@contextmanager
def private_apt(target: Path) -> Iterator[_Apt]:
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix="fetching-") as folder:
        apt = _Apt(Path(folder))
        apt.update()
        yield apt
