"""Fetching nats-server as its makers release it: one static program, which runs on any Linux."""

import hashlib
import io
import platform
import sys
import tarfile
from pathlib import Path
from urllib.request import urlopen

from click import ClickException

VERSION = "2.15.1"
RELEASES = "https://github.com/nats-io/nats-server/releases/download"
SHA256 = {
    "amd64": "bf5edc7b1ce98e885c368cb43a886eb148dc5d0551d99f3cf6141fb5e1954c70",
    "arm64": "e2fbab4cad7d3c76e3052eb959570393c9d73ba756b70bf8e9eea61e9ae6d49c",
    "arm7": "ddac3887f9b0e17d657d1124bfd648d2f3d98b8b12a0918a0443eff079d2c238",
    "ppc64le": "4918414d24b16c30e71352e362b2d89e9e47c557514cefb5d4c6f2523cfee73d",
    "s390x": "478644ef83c46f585f9714b05201b5596e718cdd55ef295fb31abef6a71b4646",
}
_GO_NAMES = {"x86_64": "amd64", "aarch64": "arm64", "armv7l": "arm7"}


def unpack(target: Path) -> None:
    machine = _GO_NAMES.get(platform.machine(), platform.machine())
    if sys.platform == "linux" and machine in SHA256:
        name = f"nats-server-v{VERSION}-linux-{machine}"
        unpack_from(f"{RELEASES}/v{VERSION}/{name}.tar.gz", SHA256[machine], f"{name}/nats-server", target)


def unpack_from(url: str, sha256: str, member: str, target: Path) -> None:
    try:
        with urlopen(url, timeout=30) as response:
            data = response.read()
    except OSError as error:
        raise ClickException(f"cannot download {url}: {error}") from None
    if hashlib.sha256(data).hexdigest() != sha256:
        raise ClickException(f"{url} does not have the expected checksum, so it was not used")
    with tarfile.open(fileobj=io.BytesIO(data)) as archive:
        program = archive.extractfile(member)
        assert program
        file = target / "usr/sbin/nats-server"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(program.read())
    file.chmod(0o755)
