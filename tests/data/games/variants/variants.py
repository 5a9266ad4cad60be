"""Two rulesets of the coin game with one referee: one has teams, and one is rated in another's pool."""

from coin import Coin
from msgspec.structs import replace

from kahvehane.referee import referee
from kahvehane.runtime.service import running
from kahvehane.table.events import Outcome


class TeamCoin(Coin):
    name = "teamcoin"

    def setup(self, options, settings, against):
        return replace(super().setup(options, settings, against), seats=4, teams=(0, 1, 0, 1))

    def needs(self, toss):
        need = super().needs(toss)
        return replace(need, ranks=2 * need.ranks) if isinstance(need, Outcome) else need


class SameCoin(Coin):
    name = "samecoin"
    rating_pool = "coin"


TEAM_COIN = TeamCoin()
SAME_COIN = SameCoin()


async def main():
    async with running("teamcoin") as service:
        await referee(service, TEAM_COIN, SAME_COIN)
