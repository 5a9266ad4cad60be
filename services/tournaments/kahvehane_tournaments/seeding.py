"""Who could be seeded in a draw, by rating or by season."""

from kahvehane.contracts.rewards import BY_RATING, RatingQuery
from kahvehane.messaging.bus import Bus
from kahvehane.tournament.state import Tournament
from kahvehane_tournaments.seasons import SeasonTables, accounts_of


class Seeding:
    def __init__(self, bus: Bus, seasons: SeasonTables) -> None:
        self._bus = bus
        self._seasons = seasons

    async def ranked(self, tournament: Tournament) -> list[str]:
        """Its entrants who have a rating or a place in the season, the best first."""
        terms = tournament.terms
        if not terms.seeding or tournament.has_begun:
            return []
        accounts = await accounts_of(self._bus, tournament.entrants)
        entrant_of = {account: entrant for entrant, account in accounts.items()}
        if terms.seeding == "season" and terms.club:
            best_first = await self._seasons.best_first(terms.club, terms.starts_at)
        else:
            best_first = await BY_RATING.ask(self._bus, RatingQuery(terms.game, list(entrant_of)))
        return [entrant_of[each] for each in best_first if each in entrant_of]
