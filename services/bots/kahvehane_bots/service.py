from concurrent.futures import ThreadPoolExecutor

from kahvehane.messages import YOUR_TURN
from kahvehane.runtime.service import running
from kahvehane_bots.player import Bot


async def main() -> None:
    with ThreadPoolExecutor(max_workers=1) as thinker:
        async with running("bots") as service:
            await service.serve(
                YOUR_TURN, Bot(service.bus, thinker, service.settings.bot_pace_seconds).take_turn
            )
