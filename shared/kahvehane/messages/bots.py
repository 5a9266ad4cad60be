"""Calls that the bots service answers."""

from typing import Any

from kahvehane.api import Nothing
from kahvehane.api.frames import View
from kahvehane.api.reviews import Hint, ReviewProgress
from kahvehane.calls import Call
from kahvehane.paging import Page, Part

YOUR_TURN = Call("bots.your_turn", View, Nothing, callers=["referee"])
"""A seat's view is all that a bot is ever given."""
CAN_PLAY = Call("bots.can_play", str, Nothing, callers=["gateway", "lobby"])
"""Refused, with the reason, if the computer cannot play this game."""
HINT = Call("bots.hint", View, Hint, cancellable=True, callers=["gateway"])
ASK_FOR_REVIEW = Call("bots.ask_for_review", str, ReviewProgress, callers=["gateway"])
REVIEW = Call("bots.review", Part, Page, callers=["gateway"])
COACHING_DATA = Call("bots.coaching_data", str, dict[str, Any], callers=["gateway"])
"""What the coaches hold about a player."""
FORGET_COACHING = Call("bots.forget", str, Nothing, callers=["lobby"])
