"""Sending all of a table's commands to one referee, whose cache then stays warm. It is only a hint."""

import hashlib
import time
from collections import defaultdict
from typing import Self

from nats.aio.msg import Msg

from kahvehane.contracts.referee import ANNOUNCE_EVERY, replicas_subject
from kahvehane.messaging.bus import Bus

_BELIEVED_FOR = 1.5 * ANNOUNCE_EVERY
_PREFERRED = 2


class RefereeAffinity:
    """The referees that were heard lately. Rendezvous hashing makes every gateway choose the same one."""

    def __init__(self) -> None:
        self._heard_at: defaultdict[str, dict[str, float]] = defaultdict(dict)

    @classmethod
    async def follow(cls, bus: Bus) -> Self:
        affinity = cls()
        await bus.connection.subscribe(replicas_subject("*"), cb=affinity._hear)
        return affinity

    def note(self, game: str, replica: str) -> None:
        self._heard_at[game] = self._alive(game) | {replica: time.monotonic()}

    def referees_for(self, game: str, table: str) -> list[str]:
        """The best first. It is empty if there has been no choice lately."""
        if len(self._heard_at[game]) < 2:
            return []
        return sorted(self._alive(game), key=lambda replica: _weight(table, replica))[:_PREFERRED]

    def _alive(self, game: str) -> dict[str, float]:
        oldest = time.monotonic() - _BELIEVED_FOR
        return {replica: at for replica, at in self._heard_at[game].items() if at > oldest}

    async def _hear(self, message: Msg) -> None:
        self.note(message.subject.removeprefix(replicas_subject("")), message.data.decode())


def _weight(table: str, replica: str) -> bytes:
    return hashlib.blake2s(f"{table} {replica}".encode()).digest()
