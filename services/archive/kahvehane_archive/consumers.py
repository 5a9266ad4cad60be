"""Whether the consumers are done with a table, which must be so before it leaves JetStream."""

from collections.abc import Iterator, Sequence
from typing import Self

from kahvehane.config import installed
from kahvehane.contracts.health import catch_up_of
from kahvehane.log.streams import stream_of
from kahvehane.messaging.bus import Bus, Unavailable

_BYTES_AT_ONCE = 500_000  # a NATS message holds 1 MB, and base64 adds a third
_TIMEOUT = 30


class ConsumerProgress:
    """How far the consumers of one shard have come.

    NATS tells only the first commit that a consumer keeps failing on. So that this holds up no other table,
    such a consumer is handed each later table again, and says whether it could take it.
    """

    def __init__(self, bus: Bus, reached: int, failing_after: dict[str, int]) -> None:
        self.reached = reached
        """No table whose last commit has a higher sequence can leave."""
        self._bus = bus
        self._failing_after = failing_after

    @classmethod
    async def of(cls, bus: Bus, shard: int) -> Self:
        reached = []
        failing_after = {}
        for name in installed.CONSUMERS:
            state = await bus.jetstream.consumer_info(stream_of(shard), name)
            floor = state.ack_floor.stream_seq if state.ack_floor else 0
            if state.num_redelivered and state.delivered and await _is_running(bus, name):
                failing_after[name] = floor
                reached.append(state.delivered.stream_seq)
            else:
                reached.append(floor)
        return cls(bus, min(reached), failing_after)

    async def obstacle(self, stored: Sequence[bytes], last_sequence: int) -> str | None:
        """Why the table with these commits must stay, if it must."""
        for name, floor in self._failing_after.items():
            if last_sequence > floor:
                try:
                    faults = await hand_to(self._bus, name, stored)
                except Unavailable:
                    return f"{name} does not take its commits"
                if faults:
                    return f"{name} fails on one of its commits, with {faults[min(faults)]}"
        return None


async def hand_to(bus: Bus, consumer: str, stored: Sequence[bytes]) -> dict[int, str]:
    """Returns the consumer's failures, by place in `stored`."""
    faults: dict[int, str] = {}
    for start, end in _parts(stored):
        found = await catch_up_of(consumer).ask(bus, list(stored[start:end]), _TIMEOUT)
        faults |= {start + place: cause for place, cause in found.items()}
    return faults


def _parts(stored: Sequence[bytes]) -> Iterator[tuple[int, int]]:
    start = 0
    size = 0
    for n, data in enumerate(stored):
        if size and size + len(data) > _BYTES_AT_ONCE:
            yield start, n
            start = n
            size = 0
        size += len(data)
    if stored:
        yield start, len(stored)


async def _is_running(bus: Bus, consumer: str) -> bool:
    try:
        await catch_up_of(consumer).ask(bus, [], max_wait=2)
    except Unavailable:
        return False
    return True
