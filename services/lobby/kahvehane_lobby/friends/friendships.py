"""Finding players, friendships, and who may see or challenge a player."""

from kahvehane.contracts import Nothing, PlayerRequest, Search
from kahvehane.contracts.accounts import YOURSELF, Player, Players
from kahvehane.contracts.friends import (
    BEFRIEND,
    FIND_PLAYERS,
    FRIEND_REQUEST,
    FRIENDS,
    MAX_FRIENDS,
    NO_CHALLENGES,
    PRIVACY,
    SET_PRIVACY,
    TOO_MANY_FRIENDS,
    UNFRIEND,
    Friend,
    FriendList,
    Friends,
    Privacy,
)
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.news import announce
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database, Transaction
from kahvehane.runtime.outbox import queue_notices, withdraw_notices
from kahvehane.table.decide import blocked
from kahvehane_lobby.accounts.names import PLAIN_NAME, search_key_of
from kahvehane_lobby.accounts.sessions import PLAYER_COLUMNS, lock_registered

FOUND_AT_MOST = 20

_FIND = f"""
    SELECT {PLAYER_COLUMNS} FROM players
    WHERE {PLAIN_NAME} >= %(start)s AND {PLAIN_NAME} < %(start)s || chr(1114111)
      AND (%(for_moderator)s OR banned_until < now())
      AND NOT EXISTS (SELECT FROM blocks WHERE (player, blocked) IN ((id, %(asker)s), (%(asker)s, id)))
    ORDER BY {PLAIN_NAME} LIMIT {FOUND_AT_MOST}
"""
# Anyone may ask, so only the newest requests from others are listed.
_LISTED = f"""
    SELECT {PLAYER_COLUMNS}, appear_offline, mine.at IS NOT NULL, theirs.at IS NOT NULL
    FROM (SELECT friend AS id, at FROM friend_requests WHERE player = %s) AS mine
    FULL JOIN (SELECT player AS id, at FROM friend_requests WHERE friend = %s) AS theirs USING (id)
    JOIN players USING (id) ORDER BY mine.at IS NULL, theirs.at DESC LIMIT %s
"""
_ASK = "INSERT INTO friend_requests VALUES (%s, %s) ON CONFLICT DO NOTHING RETURNING 1"
_HAS_ASKED = "SELECT 1 FROM friend_requests WHERE player = %s AND friend = %s"
_END = """
    DELETE FROM friend_requests
    WHERE (player = %(one)s AND friend = ANY(%(others)s)) OR (friend = %(one)s AND player = ANY(%(others)s))
    RETURNING player, friend
"""
_IS_BLOCKED = "SELECT 1 FROM blocks WHERE (player, blocked) IN ((%(me)s, %(other)s), (%(other)s, %(me)s))"
_ACCEPTS_CHALLENGE = """
    SELECT 1 FROM players WHERE id = %(rival)s AND banned_until < now()
    AND (challenges_from = 'anyone' OR challenges_from = 'friends'
        AND 2 = (SELECT count(*) FROM friend_requests WHERE (player, friend) IN ((id, %(me)s), (%(me)s, id))))
"""


async def end_friendship(transaction: Transaction, one: str, *others: str) -> None:
    """And any request, either way."""
    ended = await transaction.rows(_END, one=one, others=list(others))
    await transaction.write(withdraw_notices(*(_topic_of(*each) for each in ended)))


def _topic_of(asker: str, asked: str) -> str:
    return f"friend_request/{asker}/{asked}"


async def require_accepts_challenge(database: Database, rival: Player, challenger: str) -> None:
    if not await database.rows(_ACCEPTS_CHALLENGE, rival=rival.id, me=challenger):
        raise NO_CHALLENGES(f"{rival.name} takes no challenges from you")


class Friendships:
    """Handlers for friends."""

    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._bus = bus

    @handles(FIND_PLAYERS)
    async def find(self, call: Search) -> Players:
        if not (start := search_key_of(call.text)):
            return Players([])
        return Players(
            await self._database.objects(
                Player, _FIND, start=start, asker=call.asker, for_moderator=call.for_moderator
            )
        )

    @handles(FRIENDS)
    async def listed(self, player: str) -> FriendList:
        listed = FriendList(Friends([], [], []), set())
        for *columns, is_hidden, i_asked, they_asked in await self._database.rows(
            _LISTED, player, player, 2 * MAX_FRIENDS
        ):
            other = Player(*columns)
            if is_hidden:
                listed.hidden.add(other.id)
            if i_asked and they_asked:
                listed.friends.friends.append(Friend(other))
            else:
                requests = listed.friends.asked_by_me if i_asked else listed.friends.asking_me
                requests.append(other)
        return listed

    @handles(BEFRIEND)
    async def befriend(self, call: PlayerRequest[str]) -> Nothing:
        """Ask, or accept."""
        me = call.player
        other = call.body
        if me == other:
            raise YOURSELF("a player cannot befriend themselves")
        async with self._database.transaction() as transaction:
            for each in sorted((me, other)):  # so that neither a block nor an erasure slips in between
                await lock_registered(transaction, each)
            if await transaction.rows(_IS_BLOCKED, me=me, other=other):
                raise blocked()
            is_new = await transaction.rows(_ASK, me, other)
            if await transaction.rows(_HAS_ASKED, other, me):
                await transaction.write(withdraw_notices(_topic_of(other, me)))
            elif is_new:
                notice = FRIEND_REQUEST.to(other, subject=me, others=[me])
                await transaction.write(queue_notices(_topic_of(me, other), [notice]))
            [asked] = await transaction.column("SELECT count(*) FROM friend_requests WHERE player = %s", me)
            if asked > MAX_FRIENDS:
                raise TOO_MANY_FRIENDS()
        return await self._tell(me, other)

    @handles(UNFRIEND)
    async def unfriend(self, call: PlayerRequest[str]) -> Nothing:
        async with self._database.transaction() as transaction:
            await end_friendship(transaction, call.player, call.body)
        return await self._tell(call.player, call.body)

    @handles(PRIVACY)
    async def privacy(self, player: str) -> Privacy:
        query = "SELECT appear_offline, challenges_from FROM players WHERE id = %s"
        [row] = await self._database.rows(query, player)
        return Privacy(*row)

    @handles(SET_PRIVACY)
    async def set_privacy(self, call: PlayerRequest[Privacy]) -> Privacy:
        statement = "UPDATE players SET appear_offline = %s, challenges_from = %s WHERE id = %s"
        await self._database.rows(statement, call.body.appear_offline, call.body.challenges_from, call.player)
        friends = (await self.listed(call.player)).friends.friends
        await self._tell(*(friend.player.id for friend in friends))
        return call.body

    async def _tell(self, *players: str) -> Nothing:
        for player in players:
            await announce(self._bus, player, "friendships")
        return Nothing()
