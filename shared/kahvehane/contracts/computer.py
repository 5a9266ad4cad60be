"""The computer as a player."""

from kahvehane.api.frames import View
from kahvehane.contracts import Nothing
from kahvehane.messaging.calls import Call
from kahvehane.messaging.refusals import RefusalKind

YOUR_TURN = Call("bots.your_turn", View, Nothing, callers=["referee"], slow_by_design=True)
"""A seat's view is all that a bot is ever given."""
CAN_PLAY = Call("bots.can_play", str, Nothing, callers=["gateway", "lobby"])
"""Refused, with the reason, if the computer cannot play this game."""

NO_COMPUTER = RefusalKind("no_computer", 409, "the computer cannot play this game here")
