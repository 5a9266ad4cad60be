"""Saying no."""

from msgspec import Struct


class Refusal(Struct, frozen=True):
    """`code` is stable, and interfaces put it into words; `detail` is English for a programmer."""

    code: str
    detail: str


class Refused(Exception):
    """A request was turned down, and nothing changed."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(f"{code}: {detail}")
        self.code = code
        self.detail = detail

    @property
    def refusal(self) -> Refusal:
        return Refusal(self.code, self.detail)
