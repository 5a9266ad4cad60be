"""What tavla adds to the command line."""

from kahvehane.plugins.cli import CliPart, TerminalReplay
from kahvehane_tavla.cli import replay
from kahvehane_tavla.cli.commands import tavla
from kahvehane_tavla.cli.random_player import CUBE_PLAYER, RANDOM_PLAYER

CLI = CliPart(tavla, RANDOM_PLAYER, TerminalReplay(replay.SEATS, replay.describe, replay.draw))
BACKGAMMON_CLI = CliPart(None, CUBE_PLAYER, CLI.replay)
