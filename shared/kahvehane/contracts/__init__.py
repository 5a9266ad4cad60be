"""What services promise each other and their clients, with a module for each feature.

A module holds the feature's structs; its calls, each with the services that may make it; its refusals, each
with its HTTP status; and its kinds of notice. Every list of those is derived, through `declared`.
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated, Generic, TypeVar

from msgspec import Meta, Struct

from kahvehane.messaging import refusals

MAX_FRAME_BYTES = 4096
MAX_NESTING = 8
MAX_NAME_LENGTH = 24
MAX_TEXT_LENGTH = 200
MIN_PASSWORD_LENGTH = 8
T = TypeVar("T")

RequestId = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]+(?!\n)$", max_length=64)]
"""Chosen by the client, and sent again unchanged with a retry."""
Days = Annotated[float, Meta(gt=0, le=36_500)]


class Nothing(Struct, frozen=True):
    pass


class PlayerRequest(Struct, Generic[T], frozen=True):
    """A player's request. The gateway vouches for who made it, and for nothing else."""

    player: str
    body: T


class Search(Struct, frozen=True):
    text: str
    asker: str | None
    for_moderator: bool = False
    """Banned players and private clubs are found too."""


def declared(kind: type[T]) -> list[T]:
    """Everything of this type that the features declare, each by itself or in a tuple."""
    return list(dict.fromkeys(each for each in _declarations() if isinstance(each, kind)))


@cache
def _declarations() -> list[object]:
    modules = [refusals, *(import_module(f"{__name__}.{each.name}") for each in iter_modules(__path__))]
    values = [value for module in modules for value in vars(module).values()]
    return [each for value in values for each in (value if type(value) is tuple else [value])]
