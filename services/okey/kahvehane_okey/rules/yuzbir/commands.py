"""What a player of 101 can ask. Each command's `step` is the felt's `step`, which counts a turn's moves."""

from kahvehane.table.commands import TurnCommand
from kahvehane_okey.rules.commands import Leave
from kahvehane_okey.rules.tiles import Tile
from kahvehane_okey.rules.yuzbir.melds import End, Meld


class Draw(TurnCommand, frozen=True, tag="draw"):
    pass


class Take(TurnCommand, frozen=True, tag="take"):
    """Take the left player's discard. It must go on the table in this turn, or be put back."""


class PutBack(TurnCommand, frozen=True, tag="put_back"):
    """Return the taken tile. The player must then draw."""


class Lay(TurnCommand, frozen=True, tag="lay"):
    """Lay melds or pairs. A player's first is their opening."""

    melds: tuple[Meld, ...]


class LayOff(TurnCommand, frozen=True, tag="lay_off"):
    """Add a tile to the meld with this index. `end` matters only for an okey, which goes high if it can."""

    tile: Tile
    meld: int
    end: End | None = None


class Swap(TurnCommand, frozen=True, tag="swap"):
    """Put a tile in place of the okey that stands for it, and take the okey."""

    tile: Tile
    meld: int


class Discard(TurnCommand, frozen=True, tag="discard"):
    tile: Tile


TableMove = Lay | LayOff | Swap
YuzbirCommand = Draw | Take | PutBack | TableMove | Discard | Leave
