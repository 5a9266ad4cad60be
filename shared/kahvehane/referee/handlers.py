"""A referee's request handlers. Each passes one decision to the repository."""

import asyncio

import structlog
from msgspec import Raw, json
from msgspec.structs import replace
from structlog.contextvars import bind_contextvars

from kahvehane.api.frames import View
from kahvehane.config.settings import Settings, game_settings
from kahvehane.contracts.computer import YOUR_TURN
from kahvehane.contracts.dice import COMMIT_TO_SEED, REVEAL
from kahvehane.contracts.referee import (
    ANNOUNCE_EVERY,
    BotCommandRequest,
    CommandRequest,
    CommandResult,
    OfferRematch,
    Open,
    SeatRequest,
    Tick,
    ViewRequest,
    referee_of,
    replicas_subject,
)
from kahvehane.log.playtime import PlayTime
from kahvehane.messaging.calls import decoded
from kahvehane.referee import decisions
from kahvehane.referee.dice_batcher import DICE_TIMEOUT
from kahvehane.referee.repository import Change, Decision, LoadedTable, TableRepository
from kahvehane.runtime.service import Service
from kahvehane.table import decide
from kahvehane.table.commands import LifecycleCommand
from kahvehane.table.draft import Draft
from kahvehane.table.events import Opened, Revealed, Setup
from kahvehane.table.game import AnyGame
from kahvehane.table.ids import TableId
from kahvehane.table.placings import placings_at
from kahvehane.table.timing import milliseconds
from kahvehane.table.versions import under_newest_rules
from kahvehane.table.withdrawal import withdraw

_NEXT_TICK_WITHIN = 1500
_PAST_THE_DEADLINE = 10

log = structlog.get_logger()


async def referee(service: Service, *games: AnyGame) -> None:
    """Make this service the referee of these rulesets."""
    playtime = await service.playtime()
    for game in games:
        await _serve(service, game, Referee(service, game, playtime))


async def _serve(service: Service, game: AnyGame, handlers: "Referee") -> None:
    calls = referee_of(game.name)
    await service.serve(calls.open, handlers.open)
    await service.serve(calls.call_off, handlers.call_off)
    await service.serve(calls.sit, handlers.sit)
    await service.serve(calls.decline, handlers.decline)
    await service.serve(calls.withdraw, handlers.withdraw)
    await service.serve(calls.stand_up, handlers.stand_up)
    await service.serve(calls.command, handlers.command, by_name=True)
    await service.serve(calls.bot_command, handlers.bot_command)
    await service.serve(calls.tick, handlers.tick)
    await service.serve(calls.offer_rematch, handlers.offer_rematch)
    await service.serve(calls.view, handlers.view)
    await service.answer_probes(handlers.probe, name=game.name)
    service.every(
        ANNOUNCE_EVERY, lambda: service.bus.publish(replicas_subject(game.name), service.replica.encode())
    )


class Referee:
    """The request handlers of one ruleset."""

    def __init__(self, service: Service, game: AnyGame, playtime: PlayTime) -> None:
        self._service = service
        self._game = game
        self._playtime = playtime
        self._settings = game_settings(game)
        self._tables = TableRepository(game, service.bus, playtime)
        self._command = json.Decoder(LifecycleCommand | game.command_type).decode

    async def probe(self) -> list[int]:
        return await self._tables.log.stalled_shards()

    async def open(self, call: Open) -> View:
        table = _named(call.table)
        setup = replace(
            under_newest_rules(self._game, self._game.setup(call.options, self._settings, call.against)),
            friendly=call.friendly,
            listed=call.listed,
            challenge=call.challenge,
            tournament=call.tournament,
            patient=call.patient,
            room=call.room,
        )
        setup, waits = _with_waits(setup, self._service.settings)
        promise = await COMMIT_TO_SEED.ask(self._service.bus, call.table, DICE_TIMEOUT)
        now = await self._playtime.checked_now(table.clock)
        invited = (call.host,) if setup.practice else call.invited
        deadline = now.time + waits
        opened = Opened(call.table, setup, promise.commitment, promise.key, invited, deadline, call.places)
        draft = Draft.opening(self._game, opened, now)
        for player in invited if call.paired else [call.host]:
            draft.add(decide.sit(draft.table, player))
        loaded = await self._tables.create(table, draft, call.may_be_old)
        log.info("table opened")
        return self._view(loaded, call.host)

    async def sit(self, call: SeatRequest) -> View:
        loaded, _ = await self._change(call.table, lambda at: decisions.seating(at, call))
        return self._view(loaded, call.player)

    async def decline(self, call: SeatRequest) -> View:
        loaded, _ = await self._change(call.table, lambda at: Change(decide.decline(at.table, call.player)))
        return self._view(loaded, call.player)

    async def withdraw(self, call: SeatRequest) -> CommandResult:
        loaded, changed = await self._change(
            call.table, lambda at: Change(withdraw(self._game, at.table, at.state, call.player))
        )
        return CommandResult(loaded.version, changed)

    async def stand_up(self, call: SeatRequest) -> CommandResult:
        loaded, changed = await self._change(
            call.table, lambda at: decisions.standing_up(self._game, at, call)
        )
        return CommandResult(loaded.version, changed)

    async def call_off(self, table: str) -> CommandResult:
        loaded, changed = await self._change(table, lambda at: Change(decide.call_off(at.table)))
        return CommandResult(loaded.version, changed)

    async def command(self, call: CommandRequest) -> CommandResult:
        bind_contextvars(command=call.id)
        command = decoded(self._command, call.command)
        loaded, changed = await self._change(
            call.table,
            lambda at: decisions.command(self._game, at, call.player, call.id, command),
            seen_version=call.seen_version,
        )
        return CommandResult(decisions.repeated(loaded, call.player, call.id) or loaded.version, changed)

    async def bot_command(self, call: BotCommandRequest) -> CommandResult:
        """A bot has no use for the answer to a repeat, so it may as well be `stale`."""
        bind_contextvars(command=call.id)
        command = decoded(self._command, call.command)
        loaded, changed = await self._change(
            call.table,
            lambda at: Change(decide.decide_for_computer(self._game, at.table, at.state, call.seat, command)),
        )
        return CommandResult(loaded.version, changed)

    async def tick(self, call: Tick) -> CommandResult:
        loaded, changed = await self._change(call.table, lambda _: Change([]), call.time)
        if deadline := loaded.table.deadline:
            left = deadline - self._playtime.now(TableId.parse(call.table).clock).time
            if 0 < left < _NEXT_TICK_WITHIN:
                self._service.spawn(self._tick_after(call.table, left))
        return CommandResult(loaded.version, changed)

    async def _tick_after(self, table: str, left: int) -> None:
        """After a delta the ticks begin early, and so the deadline falls between two of them."""
        await asyncio.sleep((left + _PAST_THE_DEADLINE) / 1000)
        await self._change(table, lambda _: Change([]))

    async def offer_rematch(self, call: OfferRematch) -> CommandResult:
        # A record, which spectators can read, ends with the reveal. So the next table's id must come later.
        if (await self._tables.read(_named(call.table))).table.awaits_reveal:
            await self._reveal(call.table)
        loaded, changed = await self._change(call.table, lambda at: decisions.rematch_offer(at, call))
        return CommandResult(loaded.version, changed)

    async def view(self, call: ViewRequest) -> View:
        return self._view(await self._tables.read(_named(call.table)), call.player)

    async def _change(
        self, table: str, decision: Decision, at_least: int = 0, seen_version: int = 0
    ) -> tuple[LoadedTable, bool]:
        loaded, changed = await self._tables.change(_named(table), decision, at_least, seen_version)
        if loaded.table.awaits_reveal:
            # Nobody waits for this. If it fails, the ending's wake-up brings a tick that tries again.
            self._service.spawn(self._reveal(table))
        if (seat := decide.computer_to_act(self._game, loaded.table, loaded.state)) is not None:
            # Each wake-up passes here too, so a bot is told again until it moves.
            player = loaded.table.seats[seat].player
            await YOUR_TURN.tell(self._service.bus, self._view(loaded, player))
        return loaded, changed

    async def _reveal(self, table: str) -> None:
        seed = await REVEAL.ask(self._service.bus, table, DICE_TIMEOUT)
        loaded, changed = await self._tables.change(
            _named(table), lambda at: Change([Revealed(seed)] if at.table.awaits_reveal else [])
        )
        if changed and loaded.table.outcome:
            log.info("table ended", reason=loaded.table.outcome.reason)

    def _view(self, loaded: LoadedTable, player: str | None) -> View:
        seat = loaded.table.seat_of(player)
        sight = Raw(json.encode(self._game.view(loaded.state, seat)))
        return View(loaded.version, seat, loaded.table.seen_from(seat), sight, placings_at(loaded.table))


def _with_waits(setup: Setup, settings: Settings) -> tuple[Setup, int]:
    """The setup with its wait for a player who does not come, and how long the table waits to be filled."""
    no_show = setup.timing.no_show
    to_fill = settings.open_table_seconds
    if setup.correspondence:
        to_fill = settings.open_correspondence_seconds
    elif setup.tournament:
        no_show = milliseconds(settings.tournament_no_show_seconds)
    elif setup.patient:
        to_fill = settings.private_table_seconds
        no_show = milliseconds(to_fill)
    return replace(setup, timing=replace(setup.timing, no_show=no_show)), milliseconds(to_fill)


def _named(table: str) -> TableId:
    """Parse the id, and put it on every log line of this call."""
    bind_contextvars(table=table)
    return TableId.parse(table)
