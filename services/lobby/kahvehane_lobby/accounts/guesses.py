"""Limiting wrong guesses at passwords and recovery codes, across every replica."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from kahvehane.config.lifetimes import WRONG_GUESS
from kahvehane.contracts.accounts import TOO_MANY_GUESSES
from kahvehane.refusal import Refused
from kahvehane.runtime.database import Batch, Database, Queries
from kahvehane_lobby.accounts.sessions import hashed

GUESSES_AT_A_NAME = 10
GUESSES_FROM_AN_ADDRESS = 50

_RECENT = """
    SELECT count(*) FILTER (WHERE name_key = %(name)s), count(*) FILTER (WHERE address = %(address)s)
    FROM guesses WHERE (name_key = %(name)s OR address = %(address)s) AND at > now() - %(within)s
"""
_WRONG = """
    INSERT INTO guesses (name_key, address, request) VALUES (%s, %s, %s)
    ON CONFLICT (name_key, request) DO UPDATE SET at = now()
"""


@asynccontextmanager
async def guessing(database: Database, name_key: str, address: str, token: str) -> AsyncIterator[None]:
    """The block checks a guess, and refuses it if it is wrong. `address` is a hash.

    The limit is checked again afterwards, for right and wrong alike, so guessing in parallel tells nothing.
    """
    await _require_guesses_left(database, name_key, address)
    wrong = None
    try:
        yield
    except Refused as refused:
        wrong = refused
    async with database.transaction() as transaction:
        await transaction.advisory_lock(f"guesses at {name_key}")
        await transaction.advisory_lock(f"guesses from {address}")
        await _require_guesses_left(transaction, name_key, address)
        if wrong:
            await transaction.rows(_WRONG, name_key, address, hashed(token))
    if wrong:
        raise wrong


def delete_guesses(name_key: str) -> Batch:
    return "DELETE FROM guesses WHERE name_key = %s", [(name_key,)]


async def _require_guesses_left(source: Queries, name_key: str, address: str) -> None:
    [(at_name, from_address)] = await source.rows(_RECENT, name=name_key, address=address, within=WRONG_GUESS)
    if at_name >= GUESSES_AT_A_NAME or from_address >= GUESSES_FROM_AN_ADDRESS:
        raise TOO_MANY_GUESSES()
