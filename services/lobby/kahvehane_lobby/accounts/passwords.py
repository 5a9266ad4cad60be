"""Hashing passwords, off the event loop."""

import asyncio
import unicodedata
from collections.abc import Callable
from typing import TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from kahvehane.contracts import MIN_PASSWORD_LENGTH
from kahvehane.contracts.accounts import PASSWORD_TOO_SHORT
from kahvehane.messaging.bus import Unavailable

T = TypeVar("T")
MAX_WAITING = 32
_MAX_WAIT_SECONDS = 5


class Passwords:
    """Argon2id. A hash names its own cost, so the setting can change without locking anybody out."""

    def __init__(self, megabytes: int) -> None:
        self._argon2 = PasswordHasher(memory_cost=1024 * megabytes, parallelism=1)
        self._hashing = asyncio.Lock()  # so that hashing takes one core, and moves have the others
        self._waiting = 0

    async def hash_of(self, password: str) -> str:
        if len(password) < MIN_PASSWORD_LENGTH:
            raise PASSWORD_TOO_SHORT()
        return await self._in_turn(self._argon2.hash, _plain(password))

    async def matches(self, password_hash: str, password: str) -> bool:
        try:
            return await self._in_turn(self._argon2.verify, password_hash, _plain(password))
        except VerifyMismatchError:
            return False

    async def _in_turn(self, job: Callable[..., T], *arguments: str) -> T:
        """Each gateway sends two at a time. Dropped work comes again if its asker still waits."""
        if self._waiting >= MAX_WAITING:
            raise Unavailable("too many passwords are waiting to be hashed")
        self._waiting += 1
        try:
            await asyncio.wait_for(self._hashing.acquire(), _MAX_WAIT_SECONDS)
        finally:
            self._waiting -= 1
        try:
            return await asyncio.to_thread(job, *arguments)
        finally:
            self._hashing.release()


def _plain(password: str) -> str:
    """A phone and a desktop may encode the same ş differently."""
    return unicodedata.normalize("NFKC", password)
