"""What the coach says about okey and 101: a hint, and the review of a table."""

from typing import Literal

from msgspec import Struct

from kahvehane_okey.rules.tiles import Tile, Tiles

Action = Literal["draw", "take", "discard", "finish"]
Size = Literal["slip", "mistake", "blunder"]
Reason = Literal[
    "missed_finish",
    "missed_opening",
    "opened_too_soon",
    "kept_points",
    "missed_take",
    "poor_take",
    "gave_okey",
    "penalty",
    "further_away",
    "fewer_helpers",
    "fed_next",
    "pairs_too_early",
    "pairs_too_late",
    "worse_prospects",
]


class Position(Struct, frozen=True, omit_defaults=True):
    """All that the player could see. What goes by seat begins with their own, and then the next player's."""

    game: Literal["okey", "yuzbir"]
    indicator: Tile
    rack: Tiles
    pile: int
    discards: tuple[Tiles, ...]
    """By seat, oldest first. Those that were taken are in `taken` instead."""
    taken: tuple[Tiles, ...]
    """By the seat that took them."""
    offered: Tile | None = None
    """It is set if the choice is between drawing and taking. It is the last discard of the last seat too."""
    melds: tuple[Tiles, ...] = ()
    """In 101, those on the table."""
    opened: tuple[bool, ...] = ()


class Plan(Struct, frozen=True, omit_defaults=True):
    """In 101, what is put on the table before the discard."""

    rack: Tiles
    """What is left."""
    laid: tuple[Tiles, ...] = ()
    """Each meld, and alone each tile that is laid off or swapped for an okey."""
    opens: Literal["melds", "pairs"] | None = None
    points: int = 0
    """What the tiles that are laid are worth."""


class Option(Struct, frozen=True, omit_defaults=True):
    """One way to play, and the rack that it leaves. After a draw, that is the rack as it stands."""

    action: Action
    value: float
    """In okey, the chance of winning the hand. In 101, the points to expect from it, so less is better."""
    loss: float
    """How much worse it is than the best option."""
    is_right: bool
    """Its loss is within the noise of the estimate, or too small to matter."""
    tile: Tile | None = None
    """The one that is taken, or put down."""
    plan: int = 0
    """An index in `plans`, if there are any."""
    groups: tuple[Tiles, ...] = ()
    """The sets and runs of the rack that it leaves, or its pairs."""
    by_pairs: bool = False
    """Pairs are that rack's best hope."""
    distance: int = 0
    """In okey, the tiles that it lacks to finish. In 101, the points or pairs that it lacks to open."""
    helping: Tiles = ()
    """The tiles that would bring it nearer, and of which a copy is still unseen."""
    helping_count: int = 0
    """How many such copies there are."""
    feeds: float = 0
    """The chance that the next player takes the discard."""
    penalty: int = 0


class Advice(Struct, frozen=True, omit_defaults=True):
    """A hint. It is judged only by what its position holds."""

    position: Position
    options: list[Option]
    """Every one that the rules allow, the best first. In 101, every discard after each of `plans`."""
    plans: list[Plan] = []


class Mistake(Struct, frozen=True):
    advice: Advice
    played: int
    """An index in the advice's options."""
    reason: Reason
    size: Size


class ReviewedDecision(Struct, frozen=True, omit_defaults=True):
    """A turn has two: getting a tile, and what is put down."""

    hand: int
    """From 0."""
    turn: int
    """The seat's own turn in this hand, from 1."""
    seat: int
    action: Action
    best_value: float
    played_value: float
    mistake: Mistake | None = None
    was_taken: bool = False
    """The next player took this discard."""
    is_own: bool = True
    """Otherwise the clock ran out, or the computer stood in."""


class SeatInHand(Struct, frozen=True):
    """What moved one player's prospects in a hand, in the measure of `Option.value`. More is better."""

    deal: float
    """Against an average deal."""
    draws: float
    """Against average draws from the pile."""
    play: float
    """What their mistakes cost, so zero or less."""
    decisions: int
    mistakes: int


class ReviewedHand(Struct, frozen=True):
    hand: int
    seats: list[SeatInHand]
    finisher: int | None


class Review(Struct, frozen=True):
    turns: list[ReviewedDecision]
    hands: list[ReviewedHand]
