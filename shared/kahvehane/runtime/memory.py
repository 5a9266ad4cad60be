"""Short pauses for garbage, in a process that holds thousands of sockets."""

import asyncio
import gc

_EVERY = 0.1
_IN_FULL_EVERY = 120
_NEVER = 10**9


async def keep_collecting() -> None:
    """Left alone, Python looks only once more has been made than freed, and then has 40 ms of work."""
    gc.set_threshold(*gc.get_threshold()[:2], _NEVER)
    while True:
        for _ in range(round(_IN_FULL_EVERY / _EVERY)):
            await asyncio.sleep(_EVERY)
            gc.collect(1)
        gc.collect()
