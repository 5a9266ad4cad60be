"""Where a player's wins come from, for a moderator."""

from kahvehane.contracts.accounts import PLAYERS, REGISTERED_AT
from kahvehane.contracts.rewards import Opponent, Wins
from kahvehane.messaging.bus import Bus
from kahvehane.runtime.database import Database

MATCHES_READ = 1000
OPPONENTS_SHOWN = 10

# Annulled matches stay in, or annulling them would destroy the evidence for it.
_MINE = """
    WITH mine AS (
        SELECT sequence, player, rank, won, players, shares.ended_at, why = 'early_resignation' AS is_early
        FROM shares JOIN results USING (sequence)
        WHERE player = %s AND sitting IS NOT NULL
        ORDER BY sequence DESC LIMIT %s
    )
"""
_TOTALS = f"""{_MINE}
    SELECT count(*), count(*) FILTER (WHERE won), count(*) FILTER (WHERE won AND is_early),
           count(*) FILTER (WHERE NOT won AND is_early)
    FROM mine
"""
_BY_OPPONENT = f"""{_MINE}
    SELECT theirs.player, count(*), count(*) FILTER (WHERE mine.won AND NOT theirs.won) AS wins,
           count(*) FILTER (WHERE mine.won AND is_early), min(mine.ended_at)
    FROM mine JOIN shares AS theirs ON theirs.player = ANY(players) AND theirs.sequence = mine.sequence
    WHERE theirs.player <> mine.player GROUP BY theirs.player ORDER BY wins DESC, theirs.player
"""


async def wins_of(database: Database, bus: Bus, player: str) -> Wins:
    [(matches, wins, early_wins, early_losses)] = await database.rows(_TOTALS, player, MATCHES_READ)
    rows = await database.rows(_BY_OPPONENT, player, MATCHES_READ)
    beaten = {opponent: figures for opponent, *figures in rows if figures[1]}
    shown = list(beaten)[:OPPONENTS_SHOWN]
    registered_at = await REGISTERED_AT.ask(bus, shown)
    opponents = []
    for each in await PLAYERS.ask(bus, shown):
        played, won, early, first_met_at = beaten[each.id]
        age = max(0, first_met_at - registered_at[each.id]) if each.id in registered_at else None
        opponents.append(Opponent(each, played, won, early, age))
    opponents.sort(key=lambda opponent: shown.index(opponent.player.id))
    return Wins(matches, wins, len(beaten), early_wins, early_losses, opponents)
