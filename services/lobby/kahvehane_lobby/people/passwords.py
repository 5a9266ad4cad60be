"""Hashing passwords off the event loop, and limiting guesses at them across every replica."""

import asyncio
import unicodedata
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from kahvehane.api import MIN_PASSWORD_LENGTH
from kahvehane.refusal import Refused
from kahvehane.runtime.database import Batch, Database
from kahvehane.runtime.lifetimes import WRONG_GUESS

GUESSES_AT_A_NAME = 10
GUESSES_FROM_AN_ADDRESS = 50

_GUESS = """
    WITH recent AS NOT MATERIALIZED (SELECT * FROM guesses WHERE at > now() - %s)
    INSERT INTO guesses (name_key, address) SELECT %s, %s
    WHERE (SELECT count(*) FROM recent WHERE name_key = %s) < %s
      AND (SELECT count(*) FROM recent WHERE address = %s) < %s
    RETURNING id
"""


class Passwords:
    """Argon2id. A hash names its own cost, so the setting can change without locking anybody out."""

    def __init__(self, megabytes: int) -> None:
        self._argon2 = PasswordHasher(memory_cost=1024 * megabytes)
        self._thread = ThreadPoolExecutor(max_workers=1)  # each hash takes every core

    async def hash_of(self, password: str) -> str:
        if len(password) < MIN_PASSWORD_LENGTH:
            raise Refused("password_too_short", f"a password has at least {MIN_PASSWORD_LENGTH} characters")
        return await asyncio.wrap_future(self._thread.submit(self._argon2.hash, _plain(password)))

    async def matches(self, password_hash: str, password: str) -> bool:
        verifying = self._thread.submit(self._argon2.verify, password_hash, _plain(password))
        try:
            return await asyncio.wrap_future(verifying)
        except VerifyMismatchError:
            return False


@asynccontextmanager
async def guessing(database: Database, name_key: str, address: str) -> AsyncIterator[None]:
    """Counted before it is checked, so guessing in parallel buys nothing. A right guess is struck off."""
    async with database.transaction() as transaction:
        await transaction.take_turns(f"guesses at {name_key}")
        await transaction.take_turns(f"guesses from {address}")
        counted = await transaction.rows(
            _GUESS,
            WRONG_GUESS,
            name_key,
            address,
            name_key,
            GUESSES_AT_A_NAME,
            address,
            GUESSES_FROM_AN_ADDRESS,
        )
    if not counted:
        raise Refused("too_many_guesses", "too many wrong passwords; try again in 15 minutes")
    yield
    await database.rows("DELETE FROM guesses WHERE id = %s", counted[0][0])


def no_guesses(name_key: str) -> Batch:
    return "DELETE FROM guesses WHERE name_key = %s", [(name_key,)]


def wrong_password() -> Refused:
    return Refused("wrong_password", "the name or the password is wrong")


def _plain(password: str) -> str:
    """A phone and a desktop may encode the same ş differently."""
    return unicodedata.normalize("NFKC", password)
