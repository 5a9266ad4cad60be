"""Making sure that the log lacks a subject.

A leader that was cut off goes on answering reads for some seconds, even after the others have elected a new
one. Its "no such message" may be out of date.
"""

from msgspec import Struct, field, json

from kahvehane.messaging.bus import Bus, Unavailable

_HEARD_WITHIN_NS = 3_000_000_000  # followers answer every second, and call an election after four


class _Follower(Struct):
    active: int = 0
    """Nanoseconds since the leader heard from it, or 0 if it never has."""


class _Cluster(Struct):
    replicas: list[_Follower] = []


class _State(Struct):
    subjects: dict[str, int] = {}


class StreamInfo(Struct):
    state: _State | None = None
    cluster: _Cluster = field(default_factory=_Cluster)

    @property
    def has_quorum(self) -> bool:
        followers = self.cluster.replicas
        in_touch = 1 + sum(0 < each.active < _HEARD_WITHIN_NS for each in followers)
        return 2 * in_touch > 1 + len(followers)

    @property
    def proves_absence(self) -> bool:
        return self.state is not None and not self.state.subjects and self.has_quorum


async def confirm_absent(bus: Bus, stream: str, subject: str) -> None:
    """One answer tells both what the leader holds, and whether it still leads."""
    answer = await bus.request(f"$JS.API.STREAM.INFO.{stream}", json.encode({"subjects_filter": subject}))
    if not json.decode(answer, type=StreamInfo).proves_absence:
        raise Unavailable(f"{stream} could not confirm that it lacks {subject}")


async def confirm_leader(bus: Bus, stream: str) -> None:
    if not json.decode(await bus.request(f"$JS.API.STREAM.INFO.{stream}", b""), type=StreamInfo).has_quorum:
        raise Unavailable(f"the leader of {stream} may be outdated")
