"""Dropping archived tables from JetStream. No service's NATS user may do it."""

from collections.abc import Mapping

from msgspec import Struct, json

from kahvehane.log.streams import commits_in, commits_of, stream_of, table_at
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane.table.ids import TableId

_TIMEOUT = 30


class _State(Struct):
    subjects: dict[str, int] = {}


class _Answer(Struct):
    error: object = None
    total: int = 0
    state: _State | None = None


async def tables_in(bus: Bus, shard: int) -> list[str]:
    """Those that have a commit in the shard's stream."""
    subjects: list[str] = []
    while True:
        question = {"subjects_filter": commits_in(shard), "offset": len(subjects)}
        answer = await _ask(bus, f"INFO.{stream_of(shard)}", question)
        page = answer.state.subjects if answer.state else {}
        subjects += page
        if not page or len(subjects) >= answer.total:
            return list(dict.fromkeys(map(table_at, subjects)))


async def purge(bus: Bus, last_sequences: Mapping[str, int]) -> None:
    """Each table's commits up to this sequence. One that came later stays."""
    for name, last in sorted(last_sequences.items(), key=lambda item: item[1]):
        table = TableId.parse(name)
        await _ask(bus, f"PURGE.{stream_of(table.shard)}", {"filter": commits_of(table), "seq": last + 1})


async def _ask(bus: Bus, request: str, question: Mapping[str, object]) -> _Answer:
    data = await bus.request(f"$JS.API.STREAM.{request}", json.encode(question), max_wait=_TIMEOUT, once=True)
    answer = json.decode(data, type=_Answer)
    if answer.error:
        raise Unavailable(f"{request}: {answer.error}")
    return answer
