from kahvehane.referee import referee
from kahvehane.runtime.service import running
from kahvehane_okey.rules import OKEY
from kahvehane_okey.rules.yuzbir import YUZBIR


async def main() -> None:
    async with running("okey") as service:
        await referee(service, OKEY, YUZBIR)
