"""What 101 adds to the command line."""

from kahvehane.plugins.cli import CliPart, TerminalReplay
from kahvehane_okey.cli.replay import SEATS
from kahvehane_okey.cli.yuzbir import replay
from kahvehane_okey.cli.yuzbir.commands import yuzbir
from kahvehane_okey.cli.yuzbir.random_player import RANDOM_PLAYER

CLI = CliPart(yuzbir, RANDOM_PLAYER, TerminalReplay(SEATS, replay.describe, replay.draw))
