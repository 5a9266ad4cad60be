"""What okey adds to the command line."""

from kahvehane.plugins.cli import CliPart, TerminalReplay
from kahvehane_okey.cli import replay
from kahvehane_okey.cli.commands import okey
from kahvehane_okey.cli.random_player import RANDOM_PLAYER

CLI = CliPart(okey, RANDOM_PLAYER, TerminalReplay(replay.SEATS, replay.describe, replay.draw))
