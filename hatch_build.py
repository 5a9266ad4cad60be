"""Fills in the project's dependencies from the two lists in pyproject.toml."""

from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.tags import platform_tags


class Dependencies(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        metadata["dependencies"] = list(self.config["dependencies"])
        if not any(tag.startswith("musllinux") for tag in platform_tags()):
            metadata["dependencies"] += self.config["except-on-musl"]
