"""The keys that seeds derive from, so that the dice service stores nothing about any table."""

import hashlib
import hmac
from pathlib import Path

from kahvehane.messaging.bus import Unavailable
from kahvehane.runtime.keys import read_keys


class Keyring:
    """A file of keys, 64 hex digits each. The last is for new tables; the others serve their old ones."""

    def __init__(self, path: Path) -> None:
        keys = read_keys(path, "dice")
        self._keys = {_name(key): key for key in keys}
        self.current = _name(keys[-1])

    def __contains__(self, name: str) -> bool:
        return name in self._keys

    def seed(self, key: str, table: str) -> bytes:
        if key not in self._keys:  # another replica may have it, or the operator may put it back
            raise Unavailable(f"the dice key {key} is not in the key file")
        return hmac.digest(self._keys[key], f"seed|{table}".encode(), "sha256")


def _name(key: bytes) -> str:
    return hashlib.sha256(b"name|" + key).hexdigest()[:8]
