"""The bodies of the public HTTP API and the frames of its sockets. See docs/api.md."""

from typing import Annotated

from msgspec import Meta, Struct

MAX_FRAME_BYTES = 4096
MAX_NESTING = 8
MAX_NAME_LENGTH = 24
MAX_TEXT_LENGTH = 200
MIN_PASSWORD_LENGTH = 8

RequestId = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]+(?!\n)$", max_length=64)]
"""Chosen by the client, and sent again unchanged with a retry."""


class Nothing(Struct, frozen=True):
    pass
