"""Reading a Jellyfish `.mat` file, whichever program wrote it."""

from collections.abc import Callable
from typing import NamedTuple

from kahvehane.contracts.text import is_printable, tidied
from kahvehane.text_files import decode_text
from kahvehane_tavla.api.imports import (
    MAX_FILE_BYTES,
    MAX_ROLLS,
    ImportedGame,
    ImportedMatch,
    Ruleset,
    state_at,
)
from kahvehane_tavla.formats.mat import COLOURS
from kahvehane_tavla.formats.mat_games import GameReader
from kahvehane_tavla.formats.mat_text import GameText, MatchText, MatFault, split_match

LONGEST_NAME = 40


class Reading(NamedTuple):
    match: ImportedMatch
    """It holds only the games that are sound."""
    faults: list[MatFault]
    """The first of each other game."""


def text_of(file: bytes) -> str:
    """Latin-1 has a letter for every byte, so a name in any other encoding stops no file from being read."""
    return decode_text(file, "latin_1")


def read_mat(text: str, before_each_game: Callable[[], None] = lambda: None) -> Reading:
    """Raises a `MatFault` if the file as a whole cannot be read."""
    written = _split_within_limits(text)
    length = written.length or 0
    ruleset: Ruleset = "tavla" if written.cube_limit == 1 and length else "backgammon"
    games = []
    faults = []
    reached: tuple[int, int] | None = None
    score = (0, 0)
    for n, game in enumerate(written.games):
        before_each_game()
        crawford = written.has_crawford and _is_crawford(length, written.games[max(0, n - 1) : n + 1])
        start = state_at(ruleset, length, game.score, crawford, written.opening, written.starter)
        reader = GameReader(game, start, game is written.games[-1])
        try:
            _require_score(game, length, reached)
            reader.read()
        except MatFault as fault:
            faults.append(fault)
            reached = None
            score = game.score
        else:
            games.append(ImportedGame(game.number, game.score, crawford, reader.events))
            reached = score = reader.match.score
    left_out = [fault.game or 0 for fault in faults]
    names = _names(written)
    forfeit = written.forfeit if max(score) < length and reached else None
    match = ImportedMatch(
        ruleset, length, names, score, games, left_out, written.opening, written.starter, forfeit
    )
    return Reading(match, faults)


def _split_within_limits(text: str) -> MatchText:
    if len(text.encode(errors="replace")) > MAX_FILE_BYTES:
        raise MatFault("too_long", f"a file may have {MAX_FILE_BYTES // 1024} KB", 1)
    written = split_match(text)
    rolls = [action for game in written.games for action in game.actions if action.kind == "roll"]
    if len(rolls) > MAX_ROLLS:
        raise MatFault("too_long", f"a match may have {MAX_ROLLS} rolls", rolls[MAX_ROLLS].line)
    if len(written.games) > MAX_ROLLS:
        raise MatFault("too_long", f"a match may have {MAX_ROLLS} games", written.games[MAX_ROLLS].line)
    return written


def _is_crawford(length: int, games: list[GameText]) -> bool:
    """`games` is the game in question, after the one before it if there is one."""
    *before, game = games
    is_first_so_close = not before or max(before[0].score) < length - 1
    return is_first_so_close and min(game.score) < max(game.score) == length - 1


def _require_score(game: GameText, length: int, reached: tuple[int, int] | None) -> None:
    """`reached` is where the game before it ended, if that is known."""
    if not game.names:
        raise MatFault("unreadable", "the names and the score are missing", game.line + 1, game.number)
    if reached and game.score != reached:
        detail = (
            f"the score is given as {game.score[0]} to {game.score[1]}, and is {reached[0]} to {reached[1]}"
        )
        raise MatFault("wrong_score", detail, game.line + 1, game.number)
    if 0 < length <= max(game.score):
        raise MatFault("wrong_score", "the match has already been won", game.line + 1, game.number)


def _names(written: MatchText) -> tuple[str, str]:
    names = next((game.names for game in written.games if game.names), COLOURS)
    left, right = ("".join(filter(is_printable, tidied(name)))[:LONGEST_NAME] for name in names)
    return left or COLOURS[0], right or COLOURS[1]
