"""A record in a terminal."""

from collections.abc import Iterator

from kahvehane.plugins.replay_steps import Step
from kahvehane_tavla.rules import Match
from kahvehane_tavla.rules.backgammon import CubeMatch
from kahvehane_tavla.rules.backgammon.events import (
    Doubled,
    DoubleDropped,
    DoubleTaken,
    MultipleOffered,
    RollChosen,
)
from kahvehane_tavla.rules.board import BAR, borne_off
from kahvehane_tavla.rules.events import Forfeited, GameWon, OfferDeclined, Played, ResignationOffered, Rolled

SEATS = ("White (O)", "Black (X)")
_SHOWN = 5


def describe(step: Step, _seat: int | None) -> Iterator[str]:
    if step.turn and step.before.dice:
        yield "-".join(map(str, step.before.dice))
    for event in step.events:
        if isinstance(event, Rolled) and RollChosen(event.seat) in step.events:
            yield "-".join(map(str, event.dice))
        elif isinstance(event, Doubled):
            yield f"doubles to {event.value}"
        elif isinstance(event, DoubleTaken | DoubleDropped):
            yield "takes" if isinstance(event, DoubleTaken) else "drops"
        elif isinstance(event, MultipleOffered):
            yield f"{SEATS[event.seat]} offers {event.multiple} times the cube"
        elif isinstance(event, Played):
            moves = (
                f"{'bar' if point == BAR else point}/{point - die if point > die else 'off'}"
                for point, die in event.moves
            )
            yield " ".join(moves) or "cannot move"
        elif isinstance(event, GameWon):
            yield f"{SEATS[event.seat]} wins {event.points} ({event.how.replace('_', ' ')})"
        elif isinstance(event, Forfeited):
            yield SEATS[event.seat] + (
                " runs out of time" if event.reason == "timeout" else " resigns the match"
            )
        elif isinstance(event, ResignationOffered | OfferDeclined):
            yield SEATS[event.seat] + (" declines" if isinstance(event, OfferDeclined) else " offers 1 point")


def draw(match: Match, seat: int | None) -> Iterator[str]:
    """With `seat` at the bottom, and the points as it numbers them."""
    near = seat or 0
    own, other = match.board(near)

    def cell(point: int, row: int) -> str:
        count, mark = (own[point - 1], "OX"[near]) if own[point - 1] else (other[24 - point], "XO"[near])
        return (
            str(count)
            if row == _SHOWN - 1 and count > _SHOWN
            else mark
            if row < count
            else ""
            if row
            else "."
        )

    def line(cells: list[str], edge: str = "|") -> str:
        return edge.join(
            ["", *("".join(f"{each:>3}" for each in half) + " " for half in (cells[:6], cells[6:])), ""]
        )

    top = range(13, 25)
    bottom = range(12, 0, -1)
    rule = f"+{'-' * 19}+{'-' * 19}+"
    yield from (line([str(point) for point in top], " "), rule)
    yield from (line([cell(point, row) for point in top]) for row in range(_SHOWN))
    yield line([""] * 12)
    yield from (line([cell(point, row) for point in bottom]) for row in reversed(range(_SHOWN)))
    yield from (rule, line([str(point) for point in bottom], " "))
    for n, side in enumerate(match.sides):
        yield f"{SEATS[n]}: score {match.score[n]}/{match.length}, bar {side[BAR - 1]}, off {borne_off(side)}"
    if isinstance(match, CubeMatch):
        owner = "in the middle" if match.owner is None else f"owned by {SEATS[match.owner]}"
        yield "Crawford game" if match.crawford else f"Cube: {match.cube}, {owner}"
