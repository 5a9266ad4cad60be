"""Short pauses for garbage, in a process that holds thousands of sockets or tables."""

import asyncio
import gc
import sys

_EVERY = 0.1
_WEIGH_EVERY = 10
_IN_FULL_AT_GROWTH = 1.5
_NEVER = 10**9


async def keep_collecting() -> None:
    """Left alone, Python looks at young objects only once more have been made than freed, and then has 40 ms
    of work. A look at all of them takes ten times that, so it waits until the heap has grown."""
    gc.set_threshold(*gc.get_threshold()[:2], _NEVER)
    kept = sys.getallocatedblocks()
    while True:
        for _ in range(round(_WEIGH_EVERY / _EVERY)):
            await asyncio.sleep(_EVERY)
            gc.collect(1)
        if sys.getallocatedblocks() > _IN_FULL_AT_GROWTH * kept:
            gc.collect()
            kept = sys.getallocatedblocks()
