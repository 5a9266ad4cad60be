"""Files that other programs read."""

from kahvehane.plugins.formats import ExportFormat
from kahvehane_tavla.formats.mat import to_mat

MAT = ExportFormat("mat", "An ended tavla match, for GNU Backgammon.", to_mat)
