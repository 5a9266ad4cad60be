"""The text of a `.mat` file, split into games and actions. Whether they are legal is not asked here."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from kahvehane_tavla.api.imports import Forfeit
from kahvehane_tavla.rules.board import BAR
from kahvehane_tavla.rules.options import Opening, Starter

Why = Literal[
    "not_a_match",
    "unreadable",
    "illegal_play",
    "marked_illegal",
    "other_position",
    "out_of_turn",
    "illegal_double",
    "beaver",
    "wrong_result",
    "wrong_score",
    "unfinished",
    "too_long",
]
Kind = Literal["roll", "double", "take", "drop", "wins", "beaver", "set_position", "unreadable"]

LONGEST_LINE = 500
_RIGHT_COLUMN_FROM = 20
_LENGTH = re.compile(r"\s*(\d{1,2})\s+point\s+match\b", re.I)
_CUBE_LIMIT = re.compile(r'\s*;\s*\[\s*cube\s*limit\s+"(\d{1,9})"', re.I)
_CRAWFORD_OFF = re.compile(r'\s*;\s*\[\s*crawford\s+"off"', re.I)
_REROLL = re.compile(r'\s*;\s*\[Opening "reroll"')  # see mat.py
_WINNER_STARTS = re.compile(r'\s*;\s*\[Starter "winner"')
_HIDDEN_PLAY = re.compile(r'\s*;\s*\[Last play (?:(\d{1,6})\.)?([12]) "([1-6][1-6]:[^"]*)"')
"""The game, the column and the play, as mat.py writes them. One that stands within its game names none."""
_FORFEIT = re.compile(r"; (\w{1,40}) (resigned|ran out of time), and lost the match")  # see mat.py
_OTHER_VARIATION = re.compile(r'\s*;\s*\[\s*variation\s+"(?:nack|hyper)gammon', re.I)
_SET_POSITION = re.compile(r"\s*;\s*set pos=", re.I)
_GAME = re.compile(r"\s*game\s+(\d{1,6})\s*$", re.I)
_LEFT_SCORE = re.compile(r":\s*+(\d{1,9})\s")
_RIGHT_SCORE = re.compile(r"\s*+(\d{1,9})\s*+")
_RATING = re.compile(r",\s?\d{3,4}(?:\.\d{1,3})?$")
_LINE_NUMBER = re.compile(r"\s*\d+\)")
_COMMENT = re.compile(r"[;#].*")
_ILLEGAL_PLAYS_POSITION = re.compile(r"(?<=illegal play) ?\([^()]*+\)?", re.I)
"""It has semicolons, which begin no comment there, and the players' names."""
_ACTION = re.compile(
    r"""(?=\w)(?<![\w/])(?:
        (?P<roll>[1-6][1-6]:)
      | (?P<double>(?:re)?double[sd]?\b)
      | (?P<take>(?:take[sn]?|accept(?:s|ed)?)\b)
      | (?P<drop>(?:drop(?:s|ped)?|pass(?:es|ed)?|reject(?:s|ed)?)\b)
      | (?P<beaver>(?:beavers?|raccoons?)\b)
      | (?P<loses>(?:resign\w*|forfeit\w*|concede[sd]?|surrender\w*|g[ai]ves?\ up|loss?es|lost)\b)
      | (?P<wins>(?:wins?|won)\s+(?P<points>\d{1,18}))
    )""",
    re.I | re.X,
)
_THE_MATCH = re.compile(r"\bmatch\b", re.I)
_NO_MOVES = re.compile(r"\?*|(?:can(?:not|'t| not)|no) move\.?", re.I)
_PATH = re.compile(r"((?:(?:bar|b|\d{1,2})\*?[/-])+(?:off|o|\d{1,2}))\*?(?:\(([1-4])\))?\*?", re.I)
_BARE_PAIR = re.compile(r"(?<!\S)(bar|b|\d{1,2}) (off|o|\d{1,2})(?![\w/-])", re.I)
_SPOTS = {"bar": BAR, "b": BAR, "off": 0, "o": 0}


class MatFault(Exception):
    """`why` is a stable code, and the message is English."""

    def __init__(self, why: Why, detail: str, line: int, game: int | None = None) -> None:
        super().__init__(f"line {line}: {detail}" if game is None else f"game {game}, line {line}: {detail}")
        self.why = why
        self.line = line
        self.game = game


class Action(NamedTuple):
    line: int
    seat: int
    kind: Kind
    text: str
    points: int = 0


@dataclass
class GameText:
    number: int
    line: int
    names: tuple[str, str] | None = None
    score: tuple[int, int] = (0, 0)
    actions: list[Action] = field(default_factory=list)
    match_loser: int | None = None
    """The seat that it says lost the whole match."""


@dataclass
class MatchText:
    length: int | None = None
    cube_limit: int | None = None
    has_crawford: bool = True
    opening: Opening = "play"
    starter: Starter = "roll"
    games: list[GameText] = field(default_factory=list)
    last_plays: dict[int, Action] = field(default_factory=dict)
    """Those that stand in the file's heading, by their game's number."""
    forfeits: dict[str, Literal["resigned", "timeout"]] = field(default_factory=dict)
    """As the file's heading tells of them, by the loser's name."""

    @property
    def forfeit(self) -> Forfeit | None:
        """Who the file says lost the match, whatever the score."""
        last = self.games[-1]
        for seat, name in enumerate(last.names or ()):
            if name in self.forfeits:
                return Forfeit(seat, self.forfeits[name])
        return None if last.match_loser is None else Forfeit(last.match_loser, "resigned")


def lines_of(text: str) -> list[str]:
    return re.split(r"\r\n|\r|\n", text)


def split_match(text: str) -> MatchText:
    """Raises a `MatFault` only if there is no match at all."""
    match = MatchText()
    for number, line in enumerate(lines_of(text), 1):
        if line.strip():
            _add_line(match, number, line.lstrip("\ufeff")[:LONGEST_LINE].expandtabs())
    if match.length is None:
        raise MatFault("not_a_match", 'no line says how long the match is, as "7 point match" does', 1)
    if not match.games:
        raise MatFault("not_a_match", 'no game begins with a line such as "Game 1"', 1)
    if len(match.games) > 1 and not match.games[-1].actions:  # some programs head a game that never began
        match.games.pop()
    for game in match.games:
        if play := match.last_plays.pop(game.number, None):
            game.actions.insert(-1, play)  # before the result
    return match


def _add_line(match: MatchText, number: int, line: str) -> None:
    if found := _CUBE_LIMIT.match(line):
        match.cube_limit = int(found[1])
    elif _CRAWFORD_OFF.match(line):
        match.has_crawford = False
    elif _REROLL.match(line):
        match.opening = "reroll"
    elif _WINNER_STARTS.match(line):
        match.starter = "winner"
    elif found := _FORFEIT.match(line):
        match.forfeits[found[1]] = "resigned" if found[2] == "resigned" else "timeout"
    elif _OTHER_VARIATION.match(line):
        raise MatFault("other_position", "this variation does not begin from the usual position", number)
    elif match.games and _SET_POSITION.match(line):
        match.games[-1].actions.append(Action(number, 0, "set_position", line.strip()))
    elif found := _HIDDEN_PLAY.match(line):
        play = Action(number, int(found[2]) - 1, "roll", found[3])
        if found[1]:
            match.last_plays[int(found[1])] = play
        elif match.games:
            match.games[-1].actions.append(play)
    elif not _COMMENT.sub("", line).strip():
        return
    elif found := _GAME.match(_COMMENT.sub("", line)):
        match.games.append(GameText(int(found[1]), number))
    elif not match.games:
        if found := _LENGTH.match(line):
            match.length = int(found[1])
    elif not match.games[-1].names and (heading := _names_and_score_in(line)):
        match.games[-1].names, match.games[-1].score = heading
    else:
        _add_actions(match.games[-1], number, _COMMENT.sub("", _ILLEGAL_PLAYS_POSITION.sub("", line)))


def _names_and_score_in(line: str) -> tuple[tuple[str, str], tuple[int, int]] | None:
    """A name may hold spaces and colons. One pattern for the whole line would try every way to divide it."""
    before, _, after = line.rpartition(":")
    right = _RIGHT_SCORE.fullmatch(after)
    left = right and _LEFT_SCORE.search(before)
    if not (left and right):
        return None
    first = _RATING.sub("", before[: left.start()].strip())
    second = _RATING.sub("", before[left.end() :].strip())
    return (first, second), (int(left[1]), int(right[1]))


def _add_actions(game: GameText, number: int, line: str) -> None:
    label = _LINE_NUMBER.match(line)
    begins = label.end() if label else 0
    found = list(_ACTION.finditer(line, begins))
    ends = [*(each.start() for each in found), len(line)]
    if line[begins : ends[0]].strip():
        game.actions.append(Action(number, 0, "unreadable", line.strip()))
        return
    for n, each in enumerate(found):
        seat = int(n > 0 or each.start() >= _RIGHT_COLUMN_FROM)
        text = line[each.start() : ends[n + 1]].strip()
        kinds: list[Kind] = ["roll", "double", "take", "drop", "beaver", "wins"]
        # A resignation is no action of its own: the "Wins" beside it says all.
        game.actions += [
            Action(number, seat, kind, text, int(each["points"] or 0)) for kind in kinds if each[kind]
        ]
        if each["loses"] and _THE_MATCH.search(text):
            game.match_loser = seat
        elif each["wins"] and (game.match_loser is not None or _THE_MATCH.search(text)):
            game.match_loser = 1 - seat  # programs differ on which column a resignation stands in


def hops_in(moves: str) -> list[tuple[int, int]] | None:
    """From where to where each checker goes: "24/18*/13 6/off(2)" has four hops. None if it is no play."""
    if _NO_MOVES.fullmatch(moves.strip()):
        return []
    hops: list[tuple[int, int]] = []
    words = " ".join(moves.replace(",", " ").split())
    for word in _BARE_PAIR.sub(r"\1/\2", words).replace(" (", "(").replace(" *", "*").split():
        if not (found := _PATH.fullmatch(word)):
            return None
        spots = [
            _SPOTS[each] if each in _SPOTS else int(each) for each in re.findall(r"\w+", found[1].lower())
        ]
        hops += list(pairwise(spots)) * int(found[2] or 1)
    return hops if all(0 <= spot <= BAR for hop in hops for spot in hop) else None
