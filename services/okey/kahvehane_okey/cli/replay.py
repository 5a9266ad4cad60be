"""A record in a terminal."""

from collections.abc import Iterable, Iterator

import click

from kahvehane.plugins.replay_steps import Step
from kahvehane_okey.rules import in_groups
from kahvehane_okey.rules.events import Discarded, Finished, GaveUp, HandDrawn, Received, Showed, Took
from kahvehane_okey.rules.state import State
from kahvehane_okey.rules.tiles import Tile, okey_of, without

SEATS = ("Seat 0", "Seat 1", "Seat 2", "Seat 3")
_COLOURS = {"r": "red", "b": "blue", "y": "yellow", "f": "green"}


def describe(step: Step, seat: int | None) -> Iterator[str]:
    for event in step.events:
        if isinstance(event, Received):
            yield f"draws {event.tile}" if seat in (None, event.seat) else "draws"
        elif isinstance(event, Took):
            yield f"takes {event.tile}"
        elif isinstance(event, Discarded):
            yield f"discards {event.tile}{' (out of time)' * event.automatic}"
        elif isinstance(event, Finished):
            yield f"finishes with {event.tile}: {'  '.join(map(' '.join, event.groups))}"
        elif isinstance(event, Showed):
            yield f"{SEATS[event.seat]} shows the indicator's twin"
        elif isinstance(event, HandDrawn | GaveUp):
            yield "the hand is drawn" if isinstance(event, HandDrawn) else f"{SEATS[event.seat]} gives up"


def draw(state: State, seat: int | None) -> Iterator[str]:
    """Every rack, or only that of `seat`."""
    felt = state.felt
    assert felt.indicator
    indicator = coloured([felt.indicator])
    okey = coloured([okey_of(felt.indicator)])
    yield f"indicator {indicator}   okey {okey}   pile {felt.pile}"
    for n, rack in enumerate(state.racks):
        groups = in_groups(felt.indicator, rack)
        loose = rack
        for tile in (tile for group in groups for tile in group):
            loose = without(loose, tile)
        in_order = sorted(loose, key=lambda tile: (tile[0], len(tile), tile))
        shown = "   ".join(map(coloured, (*groups, in_order))) if seat in (None, n) else f"{len(rack)} tiles"
        yield f"{SEATS[n]}{f' ({felt.scores[n]})' if felt.scores else ''}: {shown}"
        yield f"    discards: {coloured(tile for tile, taken in felt.discards[n] if not taken)}"


def coloured(tiles: Iterable[Tile]) -> str:
    return " ".join(click.style(tile, fg=_COLOURS.get(tile[0])) for tile in tiles)
