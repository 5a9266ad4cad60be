"""Matches that were played elsewhere."""

from typing import Literal

from msgspec import Struct

from kahvehane_tavla.rules import Match
from kahvehane_tavla.rules.backgammon import CubeMatch
from kahvehane_tavla.rules.backgammon.events import CubeEvent
from kahvehane_tavla.rules.options import Opening, Starter

MAX_FILE_BYTES = 256 * 1024
MAX_ROLLS = 3000
MAX_IMPORTS = 100
MAX_REVIEWS_WAITING = 3

Ruleset = Literal["tavla", "backgammon"]


def state_at(
    game: Ruleset, length: int, score: tuple[int, int], crawford: bool, opening: Opening, starter: Starter
) -> Match:
    """Before a game's first roll. A game with the cube has no house rules."""
    if game == "tavla":
        return Match(length, score, opening=opening, starter=starter)
    return CubeMatch(length, score, crawford=crawford)


class ImportedGame(Struct, frozen=True):
    """Each says where it starts, so that it can be followed without the others."""

    number: int
    score: tuple[int, int]
    crawford: bool
    events: list[CubeEvent]


class Forfeit(Struct, frozen=True):
    """The seat lost the match before the score had decided it."""

    seat: int
    reason: Literal["resigned", "timeout"]


class ImportedMatch(Struct, frozen=True, omit_defaults=True):
    """Pairs go by the file's columns."""

    game: Ruleset
    length: int
    """0 for a money session."""
    names: tuple[str, str]
    score: tuple[int, int]
    """After the last game."""
    games: list[ImportedGame]
    left_out: list[int]
    """The numbers of the games that could not be read."""
    opening: Opening = "play"
    starter: Starter = "roll"
    forfeit: Forfeit | None = None

    def start_of(self, game: ImportedGame) -> Match:
        return state_at(self.game, self.length, game.score, game.crawford, self.opening, self.starter)

    @property
    def is_whole(self) -> bool:
        """It runs from 0 to 0 until somebody has won."""
        is_won = self.forfeit is not None or 0 < self.length <= max(self.score)
        return is_won and not self.left_out and self.games[0].score == (0, 0)


class NewImport(Struct, frozen=True, forbid_unknown_fields=True):
    """A `.mat` file, as either `text` or `file`."""

    text: str | None = None
    file: bytes | None = None
    """Its bytes as they were saved, in base64."""
    sound_games_only: bool = False
    """Leave out the games that have a fault, instead of refusing the file."""

    def __post_init__(self) -> None:
        if (self.text is None) == (self.file is None):
            raise ValueError("give either `text` or `file`")


class Sharing(Struct, frozen=True, forbid_unknown_fields=True):
    shared: bool
    """Anyone who has its address may see it."""


class Import(Struct, frozen=True):
    id: str
    game: Ruleset
    length: int
    names: tuple[str, str]
    score: tuple[int, int]
    left_out: list[int]
    imported_at: int
    shared: bool
    mine: bool
    forfeit: Forfeit | None = None


class Imports(Struct, frozen=True):
    imports: list[Import]
    """The newest first."""
