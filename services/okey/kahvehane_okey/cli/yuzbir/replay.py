"""A record of 101 in a terminal."""

from collections.abc import Iterator

from kahvehane.plugins.replay_steps import Step
from kahvehane_okey.cli import replay as classic
from kahvehane_okey.cli.replay import SEATS, coloured
from kahvehane_okey.rules.tiles import in_order
from kahvehane_okey.rules.yuzbir.events import (
    HandScored,
    HandVoided,
    Laid,
    LaidOff,
    Score,
    Swapped,
    TileDiscarded,
    TileReturned,
)
from kahvehane_okey.rules.yuzbir.state import State


def describe(step: Step, seat: int | None) -> Iterator[str]:
    for event in step.events:
        match event:
            case TileReturned(_, tile, penalty):
                yield f"puts back {tile}{' (penalty)' * bool(penalty)}"
            case Laid(_, melds):
                yield f"lays {'  '.join(' '.join(meld.tiles) for meld in melds)}"
            case LaidOff(_, tile, meld):
                yield f"lays off {tile} on meld {meld}"
            case Swapped(_, tile, meld):
                yield f"swaps {tile} for the okey in meld {meld}"
            case TileDiscarded(_, tile, automatic, penalty):
                yield f"discards {tile}{' (out of time)' * automatic}{' (penalty)' * bool(penalty)}"
            case HandScored(scores=scores):
                yield f"the hand scores {', '.join(map(_score_words, scores))}"
            case HandVoided():
                yield "all four opened by pairs, so the hand is void"
            case _:
                yield from classic.describe(step._replace(events=[event]), seat)


def _score_words(score: Score) -> str:
    return f"{score.points} ({score.fed} for feeding an opening)" if score.fed else str(score.points)


def draw(state: State, seat: int | None) -> Iterator[str]:
    """Every rack, or only that of `seat`."""
    felt = state.felt
    assert felt.indicator
    yield f"indicator {coloured([felt.indicator])}   okey {coloured([felt.okey])}   pile {felt.pile}"
    for n, rack in enumerate(state.racks):
        shown = coloured(in_order(rack)) if seat in (None, n) else f"{len(rack)} tiles"
        own = [index for index, owner in enumerate(felt.owners) if owner == n]
        yield f"{SEATS[n]} ({felt.totals[n]}): {shown}"
        if own:
            yield "    melds: " + "  ".join(f"[{index}] {coloured(felt.melds[index].tiles)}" for index in own)
        yield f"    discards: {coloured(tile for tile, taken in felt.discards[n] if not taken)}"
