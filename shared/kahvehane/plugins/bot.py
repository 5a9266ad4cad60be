"""A game's computer player."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from kahvehane.api.frames import View
from kahvehane.config import installed
from kahvehane.config.settings import Settings
from kahvehane.contracts.reviews import NO_HINTS
from kahvehane.records.table import Record
from kahvehane.refusal import Refused
from kahvehane.table.commands import Command
from kahvehane.table.events import Event


class Reviewer(NamedTuple):
    """The steps of reviewing a finished match. The bots service queues them, and stores the review."""

    turns_of: Callable[[Record[Event]], Sequence[Any]]
    review_turns: Callable[[Any], list[Any]]
    """Takes a slice of the turns. It runs in a worker process, so it must be a module's own function."""
    summarize: Callable[[Record[Event], list[Any]], Any]
    prepare_worker: Callable[[], None] | None = None
    """Reviewers with the same one share their worker processes."""


class Strategy(ABC):
    """How the computer plays. Rulesets whose entry points name the same class share one instance."""

    reviewer: Reviewer | None = None

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @abstractmethod
    async def next_command(self, view: View) -> Command:
        """`view` is all that the seat may see. Think in a thread or a process if it takes long."""

    async def hint(self, view: View) -> Any:
        raise NO_HINTS()

    async def start(self) -> None:  # noqa: B027
        """Load what is slow to load. The service takes no turn until this returns."""

    async def stop(self) -> None:  # noqa: B027
        """End any threads or processes."""

    async def require_available(self) -> None:  # noqa: B027
        """Refuse with `no_computer`, and the reason, if it cannot play on this machine."""


def require_hint_allowed(view: View) -> None:
    table = view.table
    if not table.setup.practice:
        raise NO_HINTS("hints are given only at tables against the computer")
    if not table.turn or table.turn.seat != view.seat:
        raise Refused("not_your_turn", "a hint is for the player whose turn it is")


def strategies() -> dict[str, type[Strategy]]:
    return installed.parts("bots")
