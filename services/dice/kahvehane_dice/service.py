from pathlib import Path

from kahvehane.config import installed
from kahvehane.contracts.dice import COMMIT_TO_SEED, DRAW, REVEAL, REVEAL_TOURNAMENT, Commitment, Draws
from kahvehane.contracts.tables import NOT_ENDED
from kahvehane.log.tables import TableLog
from kahvehane.log.tournaments import TournamentLog
from kahvehane.runtime.service import running
from kahvehane.table.ids import TableId, no_such_table
from kahvehane.tournament.events import Cancelled, Created, Finished, Revealed
from kahvehane_dice import rules
from kahvehane_dice.keyring import Keyring


class Dice:
    """The dice service's request handlers."""

    def __init__(self, keyring: Keyring, log: TableLog, tournaments: TournamentLog) -> None:
        self._keyring = keyring
        self._log = log
        self._tournaments = tournaments

    async def commit(self, table: str) -> Commitment:
        key = self._keyring.current
        return Commitment(rules.commitment(self._keyring.seed(key, table)), key)

    async def draw(self, call: Draws) -> list[list[int]]:
        return [
            rules.draw(
                self._keyring.seed(call.key, each.table),
                each.table,
                each.contributions,
                each.label,
                each.bounds,
            )
            for each in call.draws
        ]

    async def reveal(self, table_id: str) -> str:
        """Takes nobody's word that the table has ended."""
        parsed = TableId.parse(table_id)
        head = await self._log.head(parsed)
        if not head:
            raise no_such_table()
        table = (await self._log.snapshot_at(installed.game(parsed.game), head.commit)).table
        if table.phase != "ended":
            raise NOT_ENDED("a seed is revealed only when its table has ended")
        return self._keyring.seed(table.key, table.id).hex()

    async def reveal_tournament(self, tournament: str) -> str:
        created = (await self._tournaments.first(tournament)).events[0]
        assert isinstance(created, Created)
        if not isinstance(
            (await self._tournaments.last(tournament)).events[-1], Finished | Cancelled | Revealed
        ):
            raise NOT_ENDED("a seed is revealed only when its tournament has ended")
        return self._keyring.seed(created.key, tournament).hex()


async def main() -> None:
    async with running("dice") as service:
        keyring = Keyring(Path(service.settings.required("dice_key_file")))
        dice = Dice(keyring, TableLog(service.bus), TournamentLog(service.bus))
        await service.serve(COMMIT_TO_SEED, dice.commit)
        await service.serve(DRAW, dice.draw)
        await service.serve(REVEAL, dice.reveal)
        await service.serve(REVEAL_TOURNAMENT, dice.reveal_tournament)
        await service.answer_probes()
