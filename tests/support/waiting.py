import asyncio
import inspect


async def eventually(condition, seconds=30):
    """Wait until `condition`, plain or async, gives something true, and return that."""
    pause = 0.02
    async with asyncio.timeout(seconds):
        while True:
            result = condition()
            if result := await result if inspect.isawaitable(result) else result:
                return result
            await asyncio.sleep(pause)
            pause = min(1.3 * pause, 0.3)  # asking takes CPU from the very work that is waited for
