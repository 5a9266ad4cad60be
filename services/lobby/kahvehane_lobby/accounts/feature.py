from kahvehane.config import lifetimes
from kahvehane.config.lifetimes import PRUNE_EVERY
from kahvehane.config.settings import Settings
from kahvehane.messaging.outage import retry_on_outage
from kahvehane.runtime.database import Database, Transaction
from kahvehane.runtime.service import Service
from kahvehane_lobby.accounts.addresses import Addresses
from kahvehane_lobby.accounts.bots import BotAccounts
from kahvehane_lobby.accounts.credentials import Accounts
from kahvehane_lobby.accounts.guesses import delete_guesses
from kahvehane_lobby.accounts.names import skeleton_of
from kahvehane_lobby.accounts.passwords import Passwords
from kahvehane_lobby.accounts.players import PlayerDirectory
from kahvehane_lobby.accounts.recovery_links import delete_recovery_link
from kahvehane_lobby.accounts.sessions import Sessions, delete_sessions
from kahvehane_lobby.feature import Announcements, Feature, list_of

_EMPTY = """
    UPDATE players SET name = '', name_key = NULL, skeleton = NULL, former_skeletons = '{}',
        password_hash = NULL, recovery_hash = NULL, confirmed_hash = NULL, avatar = ''
    WHERE id = %s
"""
# A banned player's expire by themselves, so that erasing the account does not hide their next one.
_FORGET_ADDRESSES = """
    DELETE FROM addresses USING players WHERE player = %s AND id = player AND banned_until < now()
"""
EXPORT = {
    "id": "id",
    "name": "name",
    "created_at": "created_at",
    "registered_at": "to_timestamp(registered_at / 1000)",
    "avatar": "avatar",
    "bot": "bot_since IS NOT NULL",
    "address_hashes": "ARRAY(SELECT hash FROM addresses WHERE player = id)",
    "sessions": list_of(
        "SELECT label, to_timestamp(created_at / 1000) AS since, used_at FROM sessions WHERE player = id"
    ),
}


async def serve(service: Service, database: Database) -> None:
    directory = PlayerDirectory(database)
    await retry_on_outage(directory.restore_name_keys)  # before any name is taken
    sessions = Sessions(database, service.bus)
    passwords = Passwords(service.settings.password_megabytes)
    accounts = Accounts(database, service.bus, sessions, passwords, Addresses(database, service.settings))
    await service.serve_all(directory, sessions, accounts, BotAccounts(database, service.bus))
    service.every(PRUNE_EVERY, directory.restore_name_keys)


async def erase(transaction: Transaction, player: str) -> Announcements:
    [name] = await transaction.column("SELECT name FROM players WHERE id = %s", player)
    await transaction.rows(_EMPTY, player)
    await transaction.rows(_FORGET_ADDRESSES, player)
    await transaction.write(
        delete_guesses(skeleton_of(name)), delete_sessions(player), delete_recovery_link(player)
    )
    return [(player, "access")]


async def prune(database: Database, settings: Settings) -> None:
    await database.prune("sessions", "label IS NULL AND used_at < now() - %s", lifetimes.IDLE_SESSION)
    await database.prune("guesses", "at < now() - %s", lifetimes.WRONG_GUESS)
    await database.prune("recovery_links", "at < now() - %s", lifetimes.RECOVERY_LINK)
    await Addresses(database, settings).prune()


FEATURE = Feature(serve, EXPORT, erase, prune=prune)
