"""What tavla adds to the command line."""

from kahvehane.plugins.cli import CliPart, TerminalReplay
from kahvehane_tavla.cli import replay
from kahvehane_tavla.cli.commands import tavla
from kahvehane_tavla.cli.random_player import RANDOM_PLAYER

CLI = CliPart(tavla, RANDOM_PLAYER, TerminalReplay(replay.SEATS, replay.describe, replay.draw))
