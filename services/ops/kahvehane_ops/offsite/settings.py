"""The settings of outside copies."""

import os
import re
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from kahvehane.config.settings import BadSetting, variable
from kahvehane.text_files import decode_text

_AWS = ("access_key_id", "secret_access_key", "region", "endpoint")
_SCHEME = re.compile("[A-Za-z0-9]{1,20}:")
_SHORTEST_KEY = 16
_LONGEST_KEY = 1024


class OffsiteSettings(Struct, frozen=True):
    backup_url: str = ""
    backup_every_seconds: Annotated[float, Meta(ge=1, le=24 * 3600)] = 300
    backup_key_file: str = ""
    backup_aws_access_key_id: str = ""
    backup_aws_secret_access_key: str = ""
    backup_aws_region: str = ""
    backup_aws_endpoint: str = ""

    @property
    def folder(self) -> Path | None:
        """The store, unless it is S3."""
        is_folder = self.backup_url and not _SCHEME.match(self.backup_url)
        return Path(self.backup_url).absolute() if is_folder else None

    @property
    def url(self) -> str:
        """The same from every working directory."""
        return str(self.folder or self.backup_url)

    def aws(self, name: str) -> str:
        """The store's own setting, or else the usual AWS_ variable."""
        return getattr(self, f"backup_aws_{name}") or os.environ.get(f"AWS_{name.upper()}", "")

    def resolved(self) -> "OffsiteSettings":
        """For a process that has another working directory, and no AWS_ variables."""
        if not self.backup_url:
            return self
        aws = {} if self.folder else {f"backup_aws_{name}": self.aws(name) for name in _AWS}
        return replace(
            self, backup_url=self.url, backup_key_file=str(Path(self.backup_key_file).absolute()), **aws
        )

    def check_store(self) -> None:
        if not self.backup_url:
            raise BadSetting(f"{variable('backup_url')} is not set")
        if self.folder:
            return
        if not self.backup_url.startswith("s3://") or not self.backup_url.removeprefix("s3://").strip("/"):
            raise BadSetting(f"the store must be a folder or s3://bucket/prefix, unlike {self.backup_url}")
        for name in ("access_key_id", "secret_access_key"):
            if not self.aws(name):
                raise BadSetting(
                    f"{self.backup_url} needs the setting backup_aws_{name}, or AWS_{name.upper()}"
                )

    def key(self) -> str:
        if not self.backup_key_file:
            raise BadSetting(
                "backup_url needs backup_key_file: make one with `openssl rand -hex 32`, "
                "and keep a copy of it off this machine"
            )
        try:
            key = decode_text(Path(self.backup_key_file).read_bytes()).strip()
        except OSError as error:
            raise BadSetting(f"cannot read the backup key {self.backup_key_file}: {error.strerror}") from None
        if not (_SHORTEST_KEY <= len(key) <= _LONGEST_KEY and key.isprintable()):
            raise BadSetting(
                f"{self.backup_key_file} is no backup key, which is one line of {_SHORTEST_KEY} to "
                f"{_LONGEST_KEY} characters"
            )
        return key
