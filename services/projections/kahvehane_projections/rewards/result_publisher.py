"""Announcing each table that has ended on the results stream."""

from collections.abc import Sequence

from kahvehane.config.settings import Settings
from kahvehane.contracts.accounts import BOT_SINCE, REGISTERED_AT
from kahvehane.log.archived_results import ResultArchive
from kahvehane.log.consumer import Delivery
from kahvehane.log.results import Result, ResultLog, ResultSeat, RewardSettings
from kahvehane.log.snapshot import read_table
from kahvehane.messaging.bus import Bus
from kahvehane.table.events import Ended

_LEEWAY = 1000  # play time keeps step with the wall clock only roughly


class ResultPublisher:
    """A consumer that appends a result for each table that ends."""

    def __init__(self, bus: Bus, settings: Settings, archive: ResultArchive | None = None) -> None:
        self._bus = bus
        self._results = ResultLog(bus, archive)
        self._terms = RewardSettings(
            settings.reward_win,
            settings.reward_finish,
            settings.reward_daily_matches,
            settings.reward_early_turns,
            settings.timezone,
        )

    async def follow(self, batch: Sequence[Delivery]) -> None:
        ended = [
            (commit, read_table(commit), event.outcome)
            for commit, events in batch
            for event in events
            if isinstance(event, Ended)
        ]
        if not ended:
            return
        players = [seat.player for _, table, _ in ended for seat in table.seats]
        since = await REGISTERED_AT.ask(self._bus, players)
        bot_since = await BOT_SINCE.ask(self._bus, list(since)) if since else {}
        for commit, table, outcome in ended:
            # As play began, or a guest could wait to see who is winning before choosing whether it counts.
            began_at = commit.at - (0 if table.began is None else commit.time - table.began) + _LEEWAY
            # A seat that began with the computer has no contribution, even if it was a no-show's.
            seats = tuple(
                ResultSeat(
                    seat.player,
                    since.get(seat.player, began_at + 1) <= began_at,
                    seat.contribution == "",
                    seat.absent,
                    bot_since.get(seat.player, began_at + 1) <= began_at,
                )
                for seat in table.seats
            )
            await self._results.append(
                Result(
                    table.id, commit.at, table.setup, seats, outcome, table.turns, self._terms, table.restored
                )
            )
