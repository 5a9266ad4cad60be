from kahvehane.runtime.database import Database, Transaction
from kahvehane.runtime.service import Service
from kahvehane_lobby.feature import FINISH_EVERY, Feature, list_of
from kahvehane_lobby.tournaments.named_players import NamedPlayers
from kahvehane_lobby.tournaments.register import TournamentRegister, end_television_of

EXPORT = {
    "organised_tournaments": list_of("SELECT id, name FROM tournaments WHERE organiser = players.id"),
    "tournament_reasons": list_of(
        "SELECT tournament, act, reason FROM tournament_reasons WHERE id IN (author, about)"
    ),
    "joined_names": list_of("SELECT id, name FROM named_players WHERE account = players.id"),
}
_ERASE_NAMES = """
    DELETE FROM named_players
    WHERE account = %(id)s OR owner = ANY(ARRAY(SELECT id FROM tournaments WHERE organiser = %(id)s))
"""


async def serve(service: Service, database: Database) -> None:
    register = TournamentRegister(database, service.bus)
    await service.serve_all(register, NamedPlayers(database))
    service.every(FINISH_EVERY, register.call_off_closed)


async def erase(transaction: Transaction, player: str) -> None:
    """A club's tournament keeps its name and its entrants' names, which are the club's."""
    await transaction.rows("UPDATE tournaments SET name = '' WHERE organiser = %s AND club IS NULL", player)
    await transaction.rows(
        "DELETE FROM tournament_reasons WHERE author = %(id)s OR about = %(id)s", id=player
    )
    await transaction.rows(_ERASE_NAMES, id=player)
    await transaction.write(end_television_of(player))


FEATURE = Feature(serve, EXPORT, erase, titles="SELECT id, name FROM tournaments WHERE NOT hidden")
