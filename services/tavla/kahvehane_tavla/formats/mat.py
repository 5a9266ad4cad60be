"""Writing a match as a Jellyfish `.mat` file, in a shape that GNU Backgammon gives the same scores."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from kahvehane.config import installed
from kahvehane.contracts.fairness import NO_EXPORT
from kahvehane.records.table import Record
from kahvehane.table.events import Event
from kahvehane_tavla.rules import Match
from kahvehane_tavla.rules.backgammon import CubeMatch
from kahvehane_tavla.rules.backgammon.events import Doubled, DoubleDropped, DoubleTaken
from kahvehane_tavla.rules.backgammon.match import evolve_either
from kahvehane_tavla.rules.board import BAR
from kahvehane_tavla.rules.decide import price_of_resigning
from kahvehane_tavla.rules.events import Forfeited, GameBegan, GameWon, Played

COLOURS = ("White", "Black")
_COLUMN = 33
_DROPS = " Drops"
_NAME_BYTES = 27  # GNU Backgammon reads no file with a name of over 31


@dataclass
class _Game:
    score: tuple[int, int]
    turns: list[tuple[int, str]] = field(default_factory=list)
    won: tuple[int, int] | None = None
    """The seat, and its points."""
    hidden_play: str = ""
    """Other programs would score a Turkish katmerli mars as 3, so its last play is in a comment."""


def to_mat(record: Record[Event], names: Sequence[str] = COLOURS) -> str:
    if not (record.outcome and record.outcome.ranks):
        raise NO_EXPORT("nothing was played at this table")
    start = installed.game(record.game).start(record.setup)
    crawford, cube_limit = ("On", 1024) if isinstance(start, CubeMatch) else ("Off", 1)
    called = _harmless(names)
    played_on = datetime.fromtimestamp(record.commits[0].at // 1000, UTC)
    lines = [
        '; [Site "Kahvehane"]',
        f'; [Match ID "{record.table}"]',
        f'; [EventDate "{played_on:%Y.%m.%d}"]',
    ]
    lines += ['; [Variation "Backgammon"]', f'; [Crawford "{crawford}"]', f'; [CubeLimit "{cube_limit}"]']
    if start.opening == "reroll":
        lines.append('; [Opening "reroll"]')
    if start.starter == "winner":
        lines.append('; [Starter "winner"]')
    for event in record.events():
        if isinstance(event, Forfeited):
            how = "ran out of time" if event.reason == "timeout" else "resigned"
            lines.append(
                f"; {called[event.seat]} {how}, and lost the match. Any game in play is written as resigned."
            )
    games = _games(start, record.events())
    for number, game in enumerate(games, 1):
        if game.won and game.hidden_play:  # up here, because GNU Backgammon warns of a comment within a game
            lines.append(f'; [Last play {number}.{game.won[0] + 1} "{game.hidden_play}"]')
    lines += ["", f" {start.length} point match"]
    for number, game in enumerate(games, 1):
        lines += ["", f" Game {number}", *_written(game, called)]
    return "\n".join(lines) + "\n"


def _games(match: Match, events: list[Event]) -> list[_Game]:
    games: list[_Game] = []
    for event in events:
        if isinstance(event, GameBegan):
            games.append(_Game(match.score))
        elif isinstance(event, Played):
            games[-1].turns.append((event.seat, _play(match, event)))
        elif isinstance(event, Doubled):
            games[-1].turns.append((event.seat, f" Doubles => {event.value}"))
        elif isinstance(event, DoubleTaken | DoubleDropped):
            games[-1].turns.append((event.seat, " Takes" if isinstance(event, DoubleTaken) else _DROPS))
        elif isinstance(event, GameWon):
            games[-1].won = (event.seat, event.points)
            if event.how == "katmerli_mars" and not isinstance(match, CubeMatch):
                _, games[-1].hidden_play = games[-1].turns.pop()
        elif isinstance(event, Forfeited) and not match.won:
            games[-1].won = (1 - event.seat, price_of_resigning(match, event.seat))
            if isinstance(match, CubeMatch) and match.awaits_answer:  # a file has no unanswered double
                games[-1].turns.pop()
        if games and games[-1].won and not games[-1].turns:  # a game with no roll in it would be dropped
            assert match.mover is not None
            games[-1].turns.append((match.mover, _play(match, Played(match.mover, ()))))
        match = evolve_either(match, event)
    return games


def _play(match: Match, played: Played) -> str:
    assert match.dice
    board = match.board(played.seat)
    words = [f"{max(match.dice)}{min(match.dice)}:"]
    for point, die in played.moves:
        before = board
        board = board.after((point, die))
        words.append(
            f"{point}/{max(0, point - die)}{'*' * (board.opponent[BAR - 1] - before.opponent[BAR - 1])}"
        )
    return " ".join(words)


def _written(game: _Game, names: Sequence[str]) -> Iterator[str]:
    assert game.won
    yield f" {f'{names[0]} : {game.score[0]}':<{_COLUMN + 3}} {names[1]} : {game.score[1]}"
    cells = [""] * (game.turns[0][0] if game.turns else 0) + [text for _, text in game.turns]
    seat, points = game.won
    result = f"Wins {points} point{'s' * (points > 1)}"
    # GNU Backgammon scores a game twice if the left column's drop has its result on the next line.
    shares_a_line = seat == 1 and cells[-1] == _DROPS
    if shares_a_line:
        cells.append(result)
    for n in range(0, len(cells), 2):
        yield f"{n // 2 + 1:3}) {cells[n]:<{_COLUMN}}{''.join(cells[n + 1 : n + 2])}".rstrip()
    if not shares_a_line:
        yield " " * (6 + seat * (_COLUMN - 1)) + result


def _harmless(names: Sequence[str]) -> list[str]:
    """One word each, and two different ones: readers split on spaces and colons, and look for "Game 2"."""
    words = [
        "_".join(re.findall(r"[^\W_]+", name)).encode()[:_NAME_BYTES].decode(errors="ignore") or colour
        for name, colour in zip(names, COLOURS, strict=True)
    ]
    words = [
        word if word[0].isalpha() and word.lower() not in ("game", "wins", "both") else f"_{word}"
        for word in words
    ]
    return (
        [f"{word}_{n}" for n, word in enumerate(words, 1)]
        if words[0].casefold() == words[1].casefold()
        else words
    )
