from kahvehane.referee import referee
from kahvehane.runtime.service import running
from kahvehane_pig.rules import PIG


async def main() -> None:
    async with running("pig") as service:
        await referee(service, PIG)
