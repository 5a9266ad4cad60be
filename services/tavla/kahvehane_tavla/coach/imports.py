"""Keeping, sharing and reviewing matches that were played elsewhere."""

import asyncio
from functools import partial
from hashlib import sha256
from typing import Any

from msgspec import Raw, convert, json, to_builtins
from psycopg.types.json import Jsonb

from kahvehane.contracts import Nothing, PlayerRequest
from kahvehane.contracts.reviews import TOO_MANY_REVIEWS, ReviewProgress
from kahvehane.plugins.coach import ReviewJob, Reviews
from kahvehane.refusal import Refused
from kahvehane.runtime.database import Database
from kahvehane_tavla.api.calls import TOO_MANY_IMPORTS, ImportQuery, subject_of
from kahvehane_tavla.api.imports import (
    MAX_IMPORTS,
    MAX_REVIEWS_WAITING,
    Import,
    ImportedMatch,
    Imports,
    NewImport,
)
from kahvehane_tavla.bot.review_summary import review_of_import
from kahvehane_tavla.bot.review_turns import CubeTurn, Turn, review_turns, turns_of
from kahvehane_tavla.coach.analyst import Analyst
from kahvehane_tavla.coach.file_reader import FileReader
from kahvehane_tavla.rules.advice import Review

_HEADING = ("game", "length", "names", "score", "left_out", "forfeit")
_SHOWN = """
    SELECT heading || jsonb_build_object(
        'id', id, 'imported_at', (1000 * extract(epoch FROM imported_at))::int8, 'shared', shared,
        'mine', player IS NOT DISTINCT FROM %s
    ) FROM imports
"""
_VISIBLE = "id = %s AND (shared OR player = %s)"
_INSERT = "INSERT INTO imports (id, player, heading, body) VALUES (%s, %s, %s, %s) ON CONFLICT DO NOTHING"
_OTHERS = "SELECT count(*) FROM imports WHERE player = %s AND id <> %s"
_OF_THE_SAME_PLAYER = "SELECT id FROM imports WHERE player = (SELECT player FROM imports WHERE id = %s)"


class ImportStore:
    """Handlers for a player's imports."""

    def __init__(self, database: Database, reviews: Reviews, analyst: Analyst, files: FileReader) -> None:
        self._database = database
        self._reviews = reviews
        self._analyst = analyst
        self._files = files

    async def add(self, call: PlayerRequest[NewImport]) -> Import:
        """The same match from the same player is the same import, however its file was saved."""
        match = await self._files.read(call.body)
        body = json.encode(match)
        new_id = sha256(call.player.encode() + body).hexdigest()[:24]
        heading = Jsonb(to_builtins({name: getattr(match, name) for name in _HEADING}))
        async with self._database.transaction() as transaction:
            await transaction.advisory_lock(f"imports of {call.player}")
            [(others,)] = await transaction.rows(_OTHERS, call.player, new_id)
            if others >= MAX_IMPORTS:
                raise TOO_MANY_IMPORTS(f"a player may keep {MAX_IMPORTS} imports; delete one first")
            await transaction.rows(_INSERT, new_id, call.player, heading, body)
        return await self.one(ImportQuery(new_id, call.player))

    async def of_player(self, player: str) -> Imports:
        query = f"{_SHOWN} WHERE player = %s ORDER BY imported_at DESC"
        return Imports([convert(row, Import) for (row,) in await self._database.rows(query, player, player)])

    async def one(self, query: ImportQuery) -> Import:
        found = await self._database.rows(f"{_SHOWN} WHERE {_VISIBLE}", query.asker, query.id, query.asker)
        return convert(_only(found), Import)

    async def body(self, query: ImportQuery) -> Raw:
        found = await self._database.rows(f"SELECT body FROM imports WHERE {_VISIBLE}", query.id, query.asker)
        return Raw(_only(found))

    async def share(self, call: PlayerRequest[tuple[str, bool]]) -> Import:
        which, shared = call.body
        statement = "UPDATE imports SET shared = %s WHERE id = %s AND player = %s RETURNING id"
        _only(await self._database.rows(statement, shared, which, call.player))
        return await self.one(ImportQuery(which, call.player))

    async def delete(self, call: PlayerRequest[str]) -> Nothing:
        query = "SELECT id FROM imports WHERE id = %s AND player = %s"
        await self._delete(await self._database.rows(query, call.body, call.player))
        return Nothing()

    async def forget(self, player: str) -> None:
        await self._delete(await self._database.rows("SELECT id FROM imports WHERE player = %s", player))

    async def ask_for_review(self, query: ImportQuery) -> ReviewProgress:
        subject = subject_of((await self.one(query)).id)
        await self._analyst.require_engine()
        siblings = [subject_of(each) for (each,) in await self._database.rows(_OF_THE_SAME_PLAYER, query.id)]
        waiting = await self._reviews.waiting_among(siblings)
        if (
            subject not in waiting
            and len(waiting) >= MAX_REVIEWS_WAITING
            and not await self._is_reviewed(subject)
        ):
            raise TOO_MANY_REVIEWS(f"{MAX_REVIEWS_WAITING} of a player's imports may wait for review")
        return await self._reviews.ask(subject)

    async def review_job(self, which: str) -> ReviewJob:
        body = _only(await self._database.rows("SELECT body FROM imports WHERE id = %s", which))
        match = json.decode(body, type=ImportedMatch)
        return ReviewJob(
            await asyncio.to_thread(_turns_in, match), review_turns, partial(review_of_import, match)
        )

    async def _is_reviewed(self, subject: str) -> bool:
        try:
            await self._reviews.finished(subject, Review)
        except Refused:
            return False
        return True

    async def _delete(self, rows: list[tuple[Any, ...]]) -> None:
        """The reviews go first, so that a repeat after a crash still finds them."""
        ids = [each for (each,) in rows]
        await self._reviews.delete([subject_of(each) for each in ids])
        await self._database.rows("DELETE FROM imports WHERE id = ANY(%s)", ids)


def _only(rows: list[tuple[Any, ...]]) -> Any:
    if not rows:
        raise Refused("no_such_match", "there is no import with this id, or it is private")
    return rows[0][0]


def _turns_in(match: ImportedMatch) -> list[Turn | CubeTurn]:
    return [turn for game in match.games for turn in turns_of(match.start_of(game), game.events, game.number)]
