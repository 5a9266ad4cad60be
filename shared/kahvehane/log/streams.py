"""Where things are stored in JetStream, and the one way of writing there: compare-and-set."""

from contextlib import suppress
from typing import Any

from msgspec import Struct, json

from kahvehane.config import lifetimes
from kahvehane.messaging.bus import Bus, DiskFull, Unavailable
from kahvehane.table.ids import TableId

BEAT_STREAM = "PLAYTIME"
BEAT_SUBJECT = "playtime"
RESULT_STREAM = "RESULTS"
TOURNAMENT_STREAM = "TOURNAMENTS"
CHAT_STREAM = "CHAT"
SNAPSHOT_PREFIX = "SNAPSHOT_"
"""Begins the name of a stream that holds a shard while `remaking.py` makes it again."""
CHAT_KEPT_SECONDS = lifetimes.CHAT.total_seconds()
CHAT_KEPT_LINES = 50
LEADER_ELECTED = "$JS.EVENT.ADVISORY.STREAM.LEADER_ELECTED.*"
_OUT_OF_RESOURCES = 10023
_CONFLICTS = (10060, 10071, 10158, 10164)


def stream_of(shard: int) -> str:
    return f"TABLES_{shard}"


def subject_of(table: TableId) -> str:
    """Of its checkpoints."""
    return f"table.{_path_of(table)}"


def delta_subject_of(table: TableId) -> str:
    return f"delta.{_path_of(table)}"


def commits_of(table: TableId) -> str:
    """Matches both of its subjects."""
    return f"*.{_path_of(table)}"


def _path_of(table: TableId) -> str:
    return f"{table.shard}.{table.game}.{table.kind}.{table.token}"


def checkpoints_in(shard: int) -> str:
    return f"table.{shard}.>"


def deltas_in(shard: int) -> str:
    return f"delta.{shard}.>"


def commits_in(shard: int) -> str:
    return f"*.{shard}.>"


def table_at(subject: str) -> str:
    return subject.partition(".")[2].replace(".", "-")


def chat_subject(table: str, player: str = "*") -> str:
    return f"chat.{table}.{player}"


def live(subject: str) -> str:
    """Where the server repeats what it has stored. The subject itself also carries rejected writes."""
    return f"live.{subject}"


class Conflict(Exception):
    """Somebody else wrote first."""


class Stored(Struct, frozen=True):
    seq: int
    data: bytes


class _Error(Struct):
    err_code: int = 0
    description: str = ""


class _Answer(Struct):
    seq: int = 0
    message: Stored | None = None
    error: _Error | None = None


_answer = json.Decoder(_Answer).decode
_NO_MESSAGE = 10037


async def write_after(bus: Bus, subject: str, sequence: int, data: bytes, last_of: str = "") -> int:
    """Store `data` if the subject's last message has this stream sequence (0 for none); return the new one.

    With `last_of`, it is the last message of all subjects that match this.
    `Unavailable` does not mean that it failed: the write may still land. Read again to find out.
    """
    expectation = {"Nats-Expected-Last-Subject-Sequence": str(sequence)}
    if last_of:
        expectation["Nats-Expected-Last-Subject-Sequence-Subject"] = last_of
    return await _write(bus, subject, data, expectation)


async def probe_write(bus: Bus, subject: str) -> None:
    """Take a write to the stream's leader, and have it refused for naming another stream.

    Expecting a message that does not exist would not do: a cluster stores that, if the stream has just one.
    """
    with suppress(Conflict):
        await _write(bus, subject, b"", {"Nats-Expected-Stream": "none"})


async def _write(bus: Bus, subject: str, data: bytes, expectation: dict[str, str]) -> int:
    answer = _answer(await bus.request(subject, data, headers=expectation, once=True))
    if not answer.error:
        return answer.seq
    if answer.error.err_code in _CONFLICTS:
        raise Conflict
    is_full = answer.error.err_code == _OUT_OF_RESOURCES or "no space left" in answer.error.description
    raise (DiskFull if is_full else Unavailable)(f"{subject}: {answer.error.description}")


async def read_last(bus: Bus, stream: str, subject: str) -> Stored | None:
    return await _read(bus, stream, {"last_by_subj": subject})


async def read_next(bus: Bus, stream: str, subject: str, after: int) -> Stored | None:
    return await _read(bus, stream, {"next_by_subj": subject, "seq": after + 1})


async def _read(bus: Bus, stream: str, question: dict[str, object]) -> Stored | None:
    """Ask the stream's leader: a direct get through a follower can be stale."""
    answer = _answer(await bus.request(f"$JS.API.STREAM.MSG.GET.{stream}", json.encode(question)))
    if answer.error and answer.error.err_code != _NO_MESSAGE:
        raise Unavailable(f"{stream}: {answer.error.description}")
    return answer.message


async def stream_api(bus: Bus, request: str, body: object = None, max_wait: float = 10) -> dict[str, Any]:
    """For the requests and fields that nats-py lacks. It is sent only once."""
    data = json.encode(body) if body else b""
    answer = await bus.request(f"$JS.API.STREAM.{request}", data, max_wait=max_wait, once=True)
    return checked_answer(request, answer)


def checked_answer(what: str, data: bytes) -> dict[str, Any]:
    answer: dict[str, Any] = json.decode(data)
    if "error" in answer:
        raise Unavailable(f"{what}: {answer['error'].get('description')}")
    return answer
