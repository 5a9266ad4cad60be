"""Finding players, friends, blocks and privacy."""

from msgspec.structs import replace

from kahvehane.contracts import Nothing, Search
from kahvehane.contracts.accounts import Player, Players
from kahvehane.contracts.friends import (
    BEFRIEND,
    BLOCK,
    BLOCKS,
    FIND_PLAYERS,
    FRIENDS,
    PRIVACY,
    SET_PRIVACY,
    UNBLOCK,
    UNFRIEND,
    Friend,
    Friends,
    Privacy,
)
from kahvehane.plugins.web import Rate
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.endpoints import Endpoints
from kahvehane_gateway.sockets.presence import Whereabouts

_A_WHOLE_LIST = Rate(burst=600, per_second=1)

api = Endpoints("friends")


@api("GET", "/players", query=("q",))
async def find_players(context: RequestContext) -> Players:
    """20 registered players whose names begin with `q`, in any case, with or without Turkish letters."""
    return await context.ask(FIND_PLAYERS, Search(context.text("q"), context.visitor_id))


@api("GET", "/me/friends")
async def friends(context: RequestContext) -> Friends:
    """Your friends and requests. A friend who is `playing` a live match has its `table` if it is listed."""
    listed = await context.ask(FRIENDS, context.me.id)
    players = [friend.player for friend in listed.friends.friends]
    online = context.app.presence.among({player.id for player in players} - listed.hidden)
    players.sort(key=lambda player: (player.id not in online, player.name.casefold()))
    return replace(listed.friends, friends=[_friend(each, online) for each in players])


def _friend(player: Player, online: Whereabouts) -> Friend:
    if playing := online.get(player.id):
        return Friend(player, online=True, table=playing.table, playing=True)
    return Friend(player, online=player.id in online)


@api("PUT", "/me/friends/{player}")
async def befriend(context: RequestContext) -> Nothing:
    """Ask to be friends, or accept."""
    context.app.limits.friend_requests.of(context.me.id).take_or_refuse()
    return await context.ask_as_player(BEFRIEND, (await context.named_player()).id)


@api("DELETE", "/me/friends/{player}")
async def unfriend(context: RequestContext) -> Nothing:
    """End a friendship, or decline or take back a request."""
    return await context.ask_as_player(UNFRIEND, (await context.named_player()).id)


@api("GET", "/me/privacy")
async def privacy(context: RequestContext) -> Privacy:
    """Whether you appear offline, and who may challenge you."""
    return await context.ask(PRIVACY, context.me.id)


@api("PUT", "/me/privacy")
async def set_privacy(context: RequestContext, body: Privacy) -> Privacy:
    """Choose whether you appear offline, and who may challenge you."""
    return await context.ask_as_player(SET_PRIVACY, body)


@api("GET", "/me/blocks", tag="company")
async def blocks(context: RequestContext) -> Players:
    """The players whom you have blocked."""
    return await context.ask(BLOCKS, context.me.id)


@api("PUT", "/me/blocks/{player}", rate=_A_WHOLE_LIST, tag="company")
async def block(context: RequestContext) -> Nothing:
    """Block a player: you no longer see their chat, or meet them at a table."""
    return await context.ask_as_player(BLOCK, (await context.named_player()).id)


@api("DELETE", "/me/blocks/{player}", rate=_A_WHOLE_LIST, tag="company")
async def unblock(context: RequestContext) -> Nothing:
    """Stop blocking a player."""
    return await context.ask_as_player(UNBLOCK, (await context.named_player()).id)
