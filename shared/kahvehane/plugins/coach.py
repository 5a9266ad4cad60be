"""A game's tools for study. A coach runs in the bots service, and has a PostgreSQL schema of its own."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

from kahvehane.config import installed
from kahvehane.contracts.reviews import ReviewProgress
from kahvehane.records.table import Record
from kahvehane.runtime.database import Database
from kahvehane.runtime.service import Service
from kahvehane.table.events import Event

T = TypeVar("T")


class ReviewJob(NamedTuple):
    turns: Sequence[Any]
    review_turns: Callable[[Any], list[Any]]
    """As in `Reviewer`."""
    summarize: Callable[[list[Any]], Any]


class Reviews(Protocol):
    """The site's queue of reviews. A subject is a table's id, or `<coach>:<id>` for a coach's own match."""

    async def ask(self, subject: str) -> ReviewProgress: ...

    async def finished(self, subject: str, kind: type[T]) -> T: ...

    async def waiting_among(self, subjects: list[str]) -> list[str]: ...

    async def delete(self, subjects: list[str]) -> None: ...


class Coach(ABC):
    """It is named after the game's service, and its migrations are in `kahvehane_<name>/migrations`."""

    def __init__(self, service: Service, database: Database, reviews: Reviews) -> None:
        self.service = service
        self.database = database
        self.reviews = reviews

    @abstractmethod
    async def start(self) -> None:
        """Serve its calls, whose subjects begin with `bots.<name>_`."""

    @abstractmethod
    async def review_job(self, match: str) -> ReviewJob:
        """For one of its own matches."""

    @abstractmethod
    async def reviewed(self, record: Record[Event], review: Any) -> None:
        """A table of one of its rulesets has been reviewed. It may be told more than once."""

    @abstractmethod
    async def data_of(self, player: str) -> dict[str, Any]:
        """For the player's download."""

    @abstractmethod
    async def forget(self, player: str) -> None: ...


def coaches() -> dict[str, type[Coach]]:
    return installed.parts("coaches")
