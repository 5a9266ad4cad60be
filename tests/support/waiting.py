import asyncio
import inspect


async def eventually(condition, seconds=30):
    """Wait until `condition`, plain or async, gives something true, and return that."""
    async with asyncio.timeout(seconds):
        while True:
            result = condition()
            if result := await result if inspect.isawaitable(result) else result:
                return result
            await asyncio.sleep(0.02)
