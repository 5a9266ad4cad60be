"""The rules of 101 Okey ("Yüzbir"). Pure: no I/O, clock or randomness."""

from kahvehane_okey.rules.commands import Leave
from kahvehane_okey.rules.yuzbir.commands import Discard, Draw, Lay, LayOff, PutBack, Swap, Take
from kahvehane_okey.rules.yuzbir.game import YUZBIR
from kahvehane_okey.rules.yuzbir.melds import Meld
from kahvehane_okey.rules.yuzbir.solver import best_melds, best_pairs, finishing_melds
from kahvehane_okey.rules.yuzbir.state import Sight101

__all__ = [
    "YUZBIR",
    "Discard",
    "Draw",
    "Lay",
    "LayOff",
    "Leave",
    "Meld",
    "PutBack",
    "Sight101",
    "Swap",
    "Take",
    "best_melds",
    "best_pairs",
    "finishing_melds",
]
