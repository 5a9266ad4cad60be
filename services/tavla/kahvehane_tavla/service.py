from kahvehane.referee import referee
from kahvehane.runtime.service import running
from kahvehane_tavla.rules import TAVLA
from kahvehane_tavla.rules.backgammon import BACKGAMMON


async def main() -> None:
    async with running("tavla") as service:
        await referee(service, TAVLA, BACKGAMMON)
