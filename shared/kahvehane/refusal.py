"""Refusals: the expected errors, each with a stable code."""

from typing import Any

from msgspec import Struct


class Refusal(Struct, frozen=True, omit_defaults=True):
    """`code` is stable, and interfaces put it into words; `detail` is English for a programmer."""

    code: str
    detail: str
    until: int | None = None
    """When a mute or a ban ends, if it does."""
    facts: dict[str, Any] = {}
    """For the few codes whose words need more, such as the line of a file."""

    def raised(self) -> "Refused":
        return Refused(self.code, self.detail, self.until, self.facts)


class Refused(Exception):
    """A request was turned down, and nothing changed."""

    def __init__(
        self, code: str, detail: str, until: int | None = None, facts: dict[str, Any] | None = None
    ) -> None:
        super().__init__(f"{code}: {detail}")
        self.code = code
        self.detail = detail
        self.until = until
        self.facts = facts or {}

    @property
    def refusal(self) -> Refusal:
        return Refusal(self.code, self.detail, self.until, self.facts)
