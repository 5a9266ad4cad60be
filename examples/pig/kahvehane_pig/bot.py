from msgspec import json

from kahvehane.api.frames import View
from kahvehane.plugins.bot import Strategy
from kahvehane_pig.rules import Hold, Roll, State

HOLDS_AT = {"easy": 6, "medium": 12, "hard": 20}


class PigStrategy(Strategy):
    async def next_command(self, view: View) -> Roll | Hold:
        state = json.decode(view.game, type=State)
        enough = min(HOLDS_AT[view.table.setup.level or "hard"], state.target - state.scores[state.mover])
        command = Hold if sum(state.faces) >= enough else Roll
        return command(turn=view.table.turns, step=len(state.faces))
