"""What a referee answers. Each call is one decision handed to the scribe."""

import structlog
from msgspec import Raw, json
from msgspec.structs import replace
from structlog.contextvars import bind_contextvars

from kahvehane.api.frames import View
from kahvehane.calls import decoded
from kahvehane.ids import TableId
from kahvehane.log.receipts import cause_of, limit_leaving, version_made_by
from kahvehane.messages.bots import YOUR_TURN
from kahvehane.messages.dice import COMMIT_TO_SEED, REVEAL
from kahvehane.messages.referee import (
    AtTable,
    BotOrder,
    Done,
    OfferRematch,
    Open,
    Order,
    Sit,
    Tick,
    referee_of,
)
from kahvehane.playtime import PlayTime
from kahvehane.referee.cup import DICE_PATIENCE
from kahvehane.referee.scribe import Change, Decision, Scribe, Standing
from kahvehane.runtime.service import Service
from kahvehane.runtime.settings import game_settings
from kahvehane.table import decide
from kahvehane.table.commands import LifecycleCommand
from kahvehane.table.draft import Draft
from kahvehane.table.events import Opened, Revealed
from kahvehane.table.game import AnyGame
from kahvehane.table.timing import milliseconds
from kahvehane.table.versions import under_newest_rules

log = structlog.get_logger()


async def referee(service: Service, *games: AnyGame) -> None:
    """Make this service the referee of these rulesets."""
    playtime = await service.playtime()
    for game in games:
        await _serve(service, game, Referee(service, game, playtime))


async def _serve(service: Service, game: AnyGame, desk: "Referee") -> None:
    calls = referee_of(game.name)
    await service.serve(calls.open, desk.open)
    await service.serve(calls.sit, desk.sit)
    await service.serve(calls.decline, desk.decline)
    await service.serve(calls.withdraw, desk.withdraw)
    await service.serve(calls.order, desk.order)
    await service.serve(calls.bot_order, desk.bot_order)
    await service.serve(calls.tick, desk.tick)
    await service.serve(calls.offer_rematch, desk.offer_rematch)
    await service.serve(calls.view, desk.view)
    await service.answer_probes(desk.probe, name=game.name)


class Referee:
    def __init__(self, service: Service, game: AnyGame, playtime: PlayTime) -> None:
        self._service = service
        self._game = game
        self._playtime = playtime
        self._settings = game_settings(game)
        self._scribe = Scribe(game, service.bus, playtime)
        self._command = json.Decoder(LifecycleCommand | game.command_type).decode

    async def probe(self) -> list[int]:
        return await self._scribe.log.stalled_shards()

    async def open(self, call: Open) -> View:
        table = _named(call.table)
        setup = replace(
            under_newest_rules(self._game, self._game.setup(call.options, self._settings, call.against)),
            friendly=call.friendly,
            listed=call.listed,
            challenge=call.challenge,
        )
        promise = await COMMIT_TO_SEED.ask(self._service.bus, call.table, DICE_PATIENCE)
        now = self._playtime.now(table.clock)
        settings = self._service.settings
        waits = settings.open_correspondence_seconds if setup.correspondence else settings.open_table_seconds
        invited = (call.host,) if setup.practice else call.invited
        opened = Opened(
            call.table, setup, promise.commitment, promise.key, invited, now.time + milliseconds(waits)
        )
        draft = Draft.opening(self._game, opened, now)
        for player in invited if call.paired else [call.host]:
            draft.add(decide.sit(draft.table, player))
        standing = await self._scribe.create(table, draft)
        log.info("table opened")
        return self._view(standing, call.host)

    async def sit(self, call: Sit) -> View:
        standing, _ = await self._change(
            call.table, lambda at: Change(decide.sit(at.table, call.player, call.avoid))
        )
        return self._view(standing, call.player)

    async def decline(self, call: Sit) -> View:
        standing, _ = await self._change(call.table, lambda at: Change(decide.decline(at.table, call.player)))
        return self._view(standing, call.player)

    async def withdraw(self, call: Sit) -> Done:
        standing, changed = await self._change(
            call.table, lambda at: Change(decide.withdraw(self._game, at.table, at.state, call.player))
        )
        return Done(standing.version, changed)

    async def order(self, call: Order) -> Done:
        bind_contextvars(command=call.id)
        command = decoded(self._command, call.command)

        def repeated(at: Standing) -> int | None:
            return version_made_by(at.receipts, decide.seat_held(at.table, call.player), call.id)

        def decision(at: Standing) -> Change:
            if repeated(at):
                return Change([])
            seat = decide.seat_held(at.table, call.player)
            events = decide.decide(self._game, at.table, at.state, seat, command)
            limit_leaving(at.receipts, seat, events)
            return Change(events, cause_of(at.table.setup, seat, call.id, command))

        standing, changed = await self._change(call.table, decision)
        return Done(repeated(standing) or standing.version, changed)

    async def bot_order(self, call: BotOrder) -> Done:
        """A bot has no use for the answer to a repeat, so it may as well be `stale`."""
        bind_contextvars(command=call.id)
        command = decoded(self._command, call.command)
        standing, changed = await self._change(
            call.table,
            lambda at: Change(decide.decide_for_computer(self._game, at.table, at.state, call.seat, command)),
        )
        return Done(standing.version, changed)

    async def tick(self, call: Tick) -> Done:
        standing, changed = await self._change(call.table, lambda _: Change([]), call.time)
        return Done(standing.version, changed)

    async def offer_rematch(self, call: OfferRematch) -> Done:
        standing, changed = await self._change(
            call.table,
            lambda at: Change(decide.offer_rematch(at.table, call.player, call.next_table, call.replaces)),
        )
        return Done(standing.version, changed)

    async def view(self, call: AtTable) -> View:
        return self._view(await self._scribe.read(_named(call.table)), call.player)

    async def _change(self, table: str, decision: Decision, at_least: int = 0) -> tuple[Standing, bool]:
        standing, changed = await self._scribe.change(_named(table), decision, at_least)
        if standing.table.awaits_reveal:
            # Nobody waits for this. If it fails, the ending's wake-up brings a tick that tries again.
            self._service.spawn(self._reveal(table))
        if (seat := decide.computer_to_act(self._game, standing.table, standing.state)) is not None:
            # Each wake-up passes here too, so a bot is told again until it moves.
            player = standing.table.seats[seat].player
            await YOUR_TURN.tell(self._service.bus, self._view(standing, player))
        return standing, changed

    async def _reveal(self, table: str) -> None:
        seed = await REVEAL.ask(self._service.bus, table, DICE_PATIENCE)
        standing, changed = await self._scribe.change(
            _named(table), lambda at: Change([Revealed(seed)] if at.table.awaits_reveal else [])
        )
        if changed and standing.table.outcome:
            log.info("table ended", reason=standing.table.outcome.reason)

    def _view(self, standing: Standing, player: str | None) -> View:
        seat = standing.table.seat_of(player)
        sight = Raw(json.encode(self._game.view(standing.state, seat)))
        return View(standing.version, seat, standing.table, sight)


def _named(table: str) -> TableId:
    """Parse the id, and put it on every log line of this call."""
    bind_contextvars(table=table)
    return TableId.parse(table)
