"""The names that organisers enter, and the accounts that they are joined to."""

import secrets

from kahvehane.contracts import Nothing, PlayerRequest, named_players
from kahvehane.contracts.named_players import MAX_FULL_NAME_LENGTH, NameChange, NamedPlayer, Naming
from kahvehane.contracts.text import clean_title
from kahvehane.refusal import Refused
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database, Transaction
from kahvehane.runtime.outbox import queue_notices, withdraw_notices
from kahvehane.tournament.events import NAMED
from kahvehane_lobby.accounts.names import search_key_of

_OWNER = "SELECT coalesce(club, id) FROM tournaments WHERE id = %s"
_ADD = """
    INSERT INTO named_players (id, owner, name, name_key) SELECT %(id)s, %(owner)s, %(name)s, %(key)s
    WHERE NOT EXISTS (SELECT FROM named_players WHERE owner = %(owner)s AND name_key = %(key)s)
"""
_KNOWN = "SELECT name_key, id, account FROM named_players WHERE owner = %s ORDER BY id DESC"
_ENTERED = """
    SELECT id, name FROM players WHERE id = ANY(%(ids)s)
    UNION ALL SELECT coalesce(account, id), name FROM named_players WHERE id = ANY(%(ids)s)
"""
_MAY_JOIN = """
    SELECT EXISTS (
        SELECT FROM club_members WHERE club = %(owner)s AND player = %(account)s AND role <> 'applicant'
    ) OR %(owner)s = %(tournament)s AND (%(account)s = %(organiser)s OR 2 = (
        SELECT count(*) FROM friend_requests
        WHERE (player, friend) IN ((%(account)s, %(organiser)s), (%(organiser)s, %(account)s))
    ))
"""
_SELECT = """
    SELECT id, name, account,
           (SELECT min(id) FROM named_players WHERE (owner, name_key) = (own.owner, own.name_key)) AS person
    FROM named_players AS own
"""
_SAME_PERSON = """
    owner = %(owner)s
    AND name_key = (SELECT name_key FROM named_players WHERE id = %(id)s AND owner = %(owner)s)
"""
_RENAME = (
    "UPDATE named_players SET name = %(name)s, name_key = %(key)s WHERE id = %(id)s AND owner = %(owner)s"
)
_DISOWN = """
    UPDATE named_players SET account = NULL
    WHERE account = %s AND (owner, name_key) = (SELECT owner, name_key FROM named_players WHERE id = %s)
"""
# Of two accounts, that of the name that was there stays.
_SHARE_ACCOUNT = f"""
    UPDATE named_players SET name = %(name)s, account = (
        SELECT account FROM named_players WHERE {_SAME_PERSON} ORDER BY account IS NULL, id = %(id)s LIMIT 1
    ) WHERE {_SAME_PERSON} RETURNING id
"""


class NamedPlayers:
    """Handlers for the names. The gateway vouches for an organiser."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @handles(named_players.NAME_PLAYERS)
    async def name_players(self, call: Naming) -> list[str]:
        """Nothing is kept unless every name is good."""
        names = list(map(_clean, call.names))
        async with self._database.transaction() as transaction:
            owner = await _lock_owner(transaction, call.tournament)
            rows = [
                {"id": NAMED + secrets.token_hex(8), "owner": owner, "name": name, "key": search_key_of(name)}
                for name in names
            ]
            await transaction.write((_ADD, rows))
            known = {key: rest for key, *rest in await transaction.rows(_KNOWN, owner)}
            if len(known) > named_players.MAX_NAMES:
                raise named_players.TOO_MANY_NAMES()
            entered = await transaction.rows(_ENTERED, ids=call.entered)
            taken = {player for player, _ in entered} | {search_key_of(name) for _, name in entered}
            for name in names:
                player, account = known[search_key_of(name)]
                own = {search_key_of(name), account or player}
                if own & taken:
                    raise _doubled(name)
                taken |= own
        return [known[search_key_of(name)][0] for name in names]

    @handles(named_players.NAMED_PLAYERS)
    async def named(self, ids: list[str]) -> list[NamedPlayer]:
        return await self._database.objects(NamedPlayer, f"{_SELECT} WHERE id = ANY(%s)", ids)

    @handles(named_players.NAMES_OF_ACCOUNT)
    async def of_account(self, account: str) -> list[NamedPlayer]:
        return await self._database.objects(
            NamedPlayer, f"{_SELECT} WHERE account = %s ORDER BY name", account
        )

    @handles(named_players.RENAME)
    async def rename(self, call: NameChange) -> Nothing:
        """To a name that the club has already: the two are then one person."""
        async with self._database.transaction() as transaction:
            row = {"id": call.player, "owner": await _lock_owner(transaction, call.tournament)}
            if call.name is None:
                erased = await transaction.column(
                    f"DELETE FROM named_players WHERE {_SAME_PERSON} RETURNING id", **row
                )
                await transaction.write(withdraw_notices(*erased))
                return Nothing()
            name = _clean(call.name)
            row |= {"name": name, "key": search_key_of(name)}
            if any(
                search_key_of(other) == row["key"]
                for _, other in await transaction.rows(_ENTERED, ids=call.others)
            ):
                raise _doubled(name)
            await transaction.rows(_RENAME, **row)
            if not await transaction.rows(_SHARE_ACCOUNT, **row):
                raise named_players.NO_SUCH_NAME()
        return Nothing()

    @handles(named_players.JOIN_TO_ACCOUNT)
    async def join(self, call: PlayerRequest[NameChange]) -> Nothing:
        """It puts trophies on somebody's profile, so a stranger cannot do it, and they are told."""
        change = call.body
        account = change.name
        async with self._database.transaction() as transaction:
            owner = await _lock_owner(transaction, change.tournament)
            if account:
                people = {"account": account, "organiser": call.player}
                [may_join] = await transaction.column(
                    _MAY_JOIN, owner=owner, tournament=change.tournament, **people
                )
                if not may_join:
                    raise named_players.CANNOT_JOIN()
            statement = f"UPDATE named_players SET account = %(account)s WHERE {_SAME_PERSON} RETURNING id"
            if not await transaction.rows(statement, account=account, id=change.player, owner=owner):
                raise named_players.NO_SUCH_NAME()
            joined = await transaction.rows("SELECT FROM named_players WHERE account = %s", account)
            if len(joined) > named_players.MAX_JOINED_NAMES:
                raise named_players.TOO_MANY_NAMES(f"an account takes {named_players.MAX_JOINED_NAMES} names")
            told = [account] if account and account != call.player else []
            notices = [named_players.NAME_JOINED.to(each, change.tournament) for each in told]
            await transaction.write(queue_notices(change.player, notices))
        return Nothing()

    @handles(named_players.DISOWN)
    async def disown(self, call: PlayerRequest[str]) -> Nothing:
        await self._database.rows(_DISOWN, call.player, call.body)
        return Nothing()


async def _lock_owner(transaction: Transaction, tournament: str) -> str:
    [owner] = await transaction.column(_OWNER, tournament) or [tournament]
    await transaction.advisory_lock(f"names of {owner}")
    return str(owner)


def _clean(typed: str) -> str:
    """In a list, the refusal must say which name it is about."""
    try:
        return clean_title(typed, MAX_FULL_NAME_LENGTH)
    except Refused as refused:
        raise Refused(
            refused.code, refused.detail, facts={"name": typed[: 2 * MAX_FULL_NAME_LENGTH]}
        ) from None


def _doubled(name: str) -> Refused:
    return named_players.NAME_DOUBLED(f"{name} would be entered twice", facts={"name": name})
