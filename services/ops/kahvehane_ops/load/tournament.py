"""One whole tournament, played through the public API."""

import asyncio
import secrets
import time
from collections.abc import Mapping
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any

import click
from msgspec import Raw, Struct, json

from kahvehane.api.frames import View
from kahvehane.client import Client, LiveTable, Ready, Refused
from kahvehane.config import installed
from kahvehane.contracts.accounts import Player
from kahvehane.contracts.tournaments import TournamentView
from kahvehane.log.playtime import wall_time
from kahvehane.table.commands import Command
from kahvehane.table.state import Turn
from kahvehane_ops.load.player_group import random_player_of

_AT_ONCE = 20
_POLL_EVERY = 0.25
_STALLED_AFTER = 180
_A_DAY = 24 * 3600 * 1000


class TournamentReport(Struct, frozen=True):
    tournament: str
    finished: bool
    ranking: list[str]
    tables: int
    errors: int


class TournamentRun:
    """An organiser, and players who go to each table that is theirs."""

    def __init__(self, url: str, game: str, options: Mapping[str, Any]) -> None:
        self._url = url
        self._game = installed.game(game)
        self._player = random_player_of(game)
        self._options = {**self._player.options, **options}
        self._clients: dict[str, Client] = {}
        self._errors = 0
        self._last_move = time.monotonic()

    async def play(self, format: str, players: int, records: Path | None) -> TournamentReport:
        async with AsyncExitStack() as stack:
            organiser = await stack.enter_async_context(Client(self._url))
            await _register(organiser)
            made = await organiser.organise(
                "Load",
                self._game.name,
                wall_time() + _A_DAY,
                options=self._options,
                format=format,
                max_players=players,
                listed=False,
            )
            size = made.terms.side_size
            if players % size:
                raise Refused("bad_player_limit", "pairs enter, so the number of players must be even")
            room = asyncio.Semaphore(_AT_ONCE)
            await asyncio.gather(
                *(self._enter(stack, room, made.id, size, n) for n in range(players // size))
            )
            await organiser.request(
                "POST", f"/api/tournaments/{made.id}/start", {"reason": "Everybody is here."}
            )
            view = await self._follow(organiser, made.id)
            tables = [match.table for match in view.matches if match.table]
            if records and view.phase == "finished":
                await _save_records(organiser, view.id, tables, records)
        ranking = [player for standing in view.standings for player in view.sides[standing.side]]
        return TournamentReport(view.id, view.phase == "finished", ranking, len(tables), self._errors)

    async def _enter(
        self, stack: AsyncExitStack, room: asyncio.Semaphore, tournament: str, size: int, number: int
    ) -> None:
        """One side. A pair's second player registers, so that the first can name them."""
        async with room:
            first = await stack.enter_async_context(Client(self._url))
            first_id = (await first.enter(f"Load {number}")).id
            self._clients[first_id] = first
            if size == 1:
                await first.enter_tournament(tournament)
                return
            second = await stack.enter_async_context(Client(self._url))
            partner = await _register(second)
            self._clients[partner.id] = second
            await first.enter_tournament(tournament, partner.name)
            await second.enter_tournament(tournament, first_id)

    async def _follow(self, organiser: Client, tournament: str) -> TournamentView:
        playing: dict[tuple[str, str], asyncio.Task[None]] = {}
        try:
            while (view := await organiser.tournament(tournament)).phase == "playing":
                seats = [
                    (match.table, player)
                    for match in view.matches
                    if match.table and not match.result
                    for side in match.sides
                    for player in view.sides[side]
                ]
                for seat in set(seats) - playing.keys():
                    playing[seat] = asyncio.create_task(self._play_or_count(*seat))
                if time.monotonic() > self._last_move + _STALLED_AFTER:
                    self._count(f"nobody has moved for {_STALLED_AFTER} s")
                    break
                await asyncio.sleep(_POLL_EVERY)
        finally:
            for task in playing.values():
                task.cancel()
            await asyncio.gather(*playing.values(), return_exceptions=True)
        for match in view.matches:
            if match.result and match.result.how == "forfeit":
                self._count(f"round {match.round} has a forfeit")
        return view

    async def _play_or_count(self, table: str, player: str) -> None:
        try:
            await _until_open(self._clients[player], table)
            async with self._clients[player].connect(table, self._game) as seat:
                await self._play_table(seat)
        except (Refused, ConnectionError) as error:
            self._count(str(error))

    async def _play_table(self, seat: LiveTable[Any]) -> None:
        def is_due() -> bool:
            table = seat.table
            is_resting = table.phase == "resting" and seat.seat not in table.ready
            return bool(table.outcome or is_resting or (table.turn and table.turn.seat == seat.seat))

        while True:
            await seat.until(is_due)
            if seat.table.outcome:
                return
            turn = seat.table.turn
            try:
                await seat.send(self._choose(seat, turn) if turn else Ready(seat.table.round))
            except Refused:
                if turn and not turn.forced:  # a rest or a forced turn may have passed by itself
                    raise
            self._last_move = time.monotonic()

    def _choose(self, seat: LiveTable[Any], turn: Turn) -> Command:
        if not self._player.choose_well:
            return self._player.choose(seat.game, turn)
        return self._player.choose_well(
            View(seat.version, seat.seat, seat.table, Raw(json.encode(seat.game)))
        )

    def _count(self, error: str) -> None:
        self._errors += 1
        click.echo(error, err=True)


async def _register(client: Client) -> Player:
    return (await client.register(f"Load {secrets.token_hex(6)}", secrets.token_urlsafe(16))).player


async def _until_open(client: Client, table: str) -> None:
    """A match is paired a moment before its table opens."""
    while True:
        try:
            await client.view(table)
        except Refused as refused:
            if refused.code != "no_such_table":
                raise
            await asyncio.sleep(_POLL_EVERY)
        else:
            return


async def _save_records(client: Client, tournament: str, tables: list[str], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)  # noqa: ASYNC240
    (folder / f"{tournament}.json").write_bytes(await client.tournament_record(tournament))
    for table in tables:
        (folder / f"{table}.json").write_bytes(await client.record(table))
