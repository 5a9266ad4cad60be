"""A file of secret keys: 64 hex digits a line, the newest last."""

import re
from pathlib import Path

from kahvehane.config.settings import BadSetting
from kahvehane.text_files import decode_text


def read_keys(path: Path, what: str) -> list[bytes]:
    try:
        words = decode_text(path.read_bytes()).split()
    except OSError as error:
        raise BadSetting(f"cannot read the {what} key file {path}: {error.strerror}") from None
    if not words or not all(re.fullmatch(r"[0-9a-fA-F]{64}", word) for word in words):
        raise BadSetting(f"the {what} key file {path} must hold keys of 64 hex digits, one a line")
    return [bytes.fromhex(word) for word in words]
