"""Which keys are the site's.

Key files are made before the site, and are often mounted read-only. So they carry no id themselves: the
streams hold their fingerprints. A file is the site's if it has one key of those, which lets keys be changed.
"""

import hashlib
from pathlib import Path
from typing import NamedTuple

from msgspec import json

from kahvehane.config.settings import BadSetting, Settings
from kahvehane.messaging.bus import Bus
from kahvehane.runtime.keys import read_keys
from kahvehane_ops.local_servers.folder import KEY_FILES
from kahvehane_ops.parts.in_streams import read_site_message, write_site_message
from kahvehane_ops.parts.problems import Problem, lost


class KeyFile(NamedTuple):
    kind: str
    """`dice` or `signing`."""
    path: Path

    @property
    def name(self) -> str:
        """In a backup, and under `secrets/`."""
        return f"{self.kind}-keys"

    def keys(self) -> list[bytes]:
        return read_keys(self.path, self.kind)

    def fingerprints(self) -> set[str]:
        return {hashlib.sha256(b"fingerprint|" + key).hexdigest()[:16] for key in self.keys()}


def key_files(settings: Settings) -> dict[str, KeyFile]:
    """By the service that holds each."""
    return {
        service: KeyFile(file.removesuffix("-keys"), Path(getattr(settings, setting)))
        for service, (setting, file) in KEY_FILES.items()
    }


def foreign_keys(file: KeyFile) -> Problem:
    return lost("keys", f"the {file.kind} key file {file.path} is another site's: it has no key of this one")


async def key_problems(bus: Bus, file: KeyFile) -> list[Problem]:
    try:
        held = file.fingerprints()
    except BadSetting as fault:
        return [lost("keys", str(fault))]
    known = await _known_fingerprints(bus, file)
    return [foreign_keys(file)] if known and not known & held else []


async def note_keys(bus: Bus, file: KeyFile) -> None:
    fingerprints = await _known_fingerprints(bus, file) | file.fingerprints()
    await write_site_message(bus, f"site.keys.{file.kind}", json.encode(sorted(fingerprints)))


async def _known_fingerprints(bus: Bus, file: KeyFile) -> set[str]:
    return json.decode(await read_site_message(bus, f"site.keys.{file.kind}") or b"[]", type=set[str])
