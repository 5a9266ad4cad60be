"""Routes for moderators, which `access.py` closes to everyone else, and what a player is told."""

import asyncio
import hmac
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from kahvehane.contracts import Nothing, Search, clubs, friends, moderation, rewards, timelines
from kahvehane.contracts.accounts import Player, Players
from kahvehane.contracts.clubs import Clubs
from kahvehane.contracts.inbox import MARK_READ, NOTICES_OF_KINDS, READERS, NoticeKind, Reading
from kahvehane.contracts.moderation import (
    Act,
    ActRequest,
    Acts,
    ActsOnMe,
    Complaint,
    NewAct,
    NewRecoveryLink,
    NewTakedown,
    PlayerEvidence,
    RecoveryLink,
    Reports,
    Seen,
    TakedownRequest,
)
from kahvehane.contracts.timelines import Timeline
from kahvehane.messaging.bus import Unavailable
from kahvehane.plugins.web import Page, web_parts
from kahvehane.records.timeline import with_sockets
from kahvehane_gateway.features.clubs.api import club_in_path
from kahvehane_gateway.features.rewards.api import own_matches
from kahvehane_gateway.features.tournaments.visibility import tournament_in_path
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.endpoints import Endpoints
from kahvehane_gateway.sockets.subscriptions import announce_changed_player

MATCHES_READ = 100
_GAME_EVIDENCE_WITHIN = 10

api = Endpoints("moderation")


@api("GET", "/me/moderation", allow_banned=True)
async def acts_on_me(context: RequestContext) -> ActsOnMe:
    """What moderators have done to you or yours, and which of your reports they have handled."""
    told = await context.ask(moderation.ACTS_ON, context.me.id)
    me = context.me.id
    acts = await _seen(context, moderation.MODERATORS_DECISION, [(each.number, me) for each in told.acts])
    reports = await _seen(
        context, moderation.REPORT_HANDLED, [(each.act, me) for each in told.handled_reports]
    )
    return ActsOnMe(
        [replace(each, seen=each.number in acts) for each in told.acts],
        [replace(each, seen=each.act in reports) for each in told.handled_reports],
    )


@api("POST", "/me/moderation/seen", idempotent=True)
async def mark_acts_seen(context: RequestContext, body: Seen) -> Nothing:
    """Mark this act and the earlier ones as seen, and their notices in the inbox as read."""
    notices = await context.ask_as_player(
        NOTICES_OF_KINDS, [moderation.MODERATORS_DECISION.name, moderation.REPORT_HANDLED.name]
    )
    unread = [each.id for each in notices if not each.read and int(each.subject) <= body.number]
    return await context.ask_as_player(MARK_READ, Reading(notices=unread))


async def _seen(context: RequestContext, kind: NoticeKind, told: list[tuple[int, str]]) -> set[int]:
    """The numbers of the acts whose player has read of them. Moderation goes on while `notify` is down."""
    with suppress(Unavailable):
        read = await context.ask(READERS, [f"{kind.name}/{act}" for act, _ in told], max_wait=1)
        return {act for act, player in told if (f"{kind.name}/{act}", player) in read}
    return set()


async def _with_seen(context: RequestContext, acts: list[Act]) -> list[Act]:
    seen = await _seen(
        context,
        moderation.MODERATORS_DECISION,
        [(each.number, each.player.id) for each in acts if each.player],
    )
    return [replace(each, seen=each.number in seen) for each in acts]


@api("GET", "/moderation/reports", query=("after",), anyone=False)
async def open_reports(context: RequestContext) -> Reports:
    """The next ten open reports after this number, the oldest first."""
    return Reports(await context.ask(moderation.MODERATORS_REPORTS, context.number("after")))


@api("GET", "/moderation/acts", query=("offset",), anyone=False)
async def moderators_acts(context: RequestContext) -> Acts:
    """Every act of a moderator or the operator, the newest first."""
    found = await context.ask(moderation.ACTS, context.number("offset"))
    return replace(found, acts=await _with_seen(context, found.acts))


@api("GET", "/moderation/players", query=("q",), anyone=False)
async def find_any_players(context: RequestContext) -> Players:
    """Find players by the start of a registered name, or by id. Banned players are found too."""
    text = context.text("q").strip()
    by_id = await context.players([text] if text.isalnum() else [])
    by_name = await context.ask(friends.FIND_PLAYERS, Search(text, None, for_moderator=True))
    return Players([*by_id.values(), *by_name.players])


@api("GET", "/moderation/players/{player}", anyone=False)
async def player_evidence(context: RequestContext) -> PlayerEvidence:
    """The evidence on a player, for a person to weigh."""
    evidence, _ = await evidence_about(context, await context.named_player())
    return evidence


@api("POST", "/moderation/players/{player}/recovery-link", status=201)
async def make_recovery_link(context: RequestContext, body: NewRecoveryLink) -> RecoveryLink:
    """Make a link for a player who has lost both password and code. It works once, for a day."""
    player = await context.named_player()
    secret = hmac.digest(context.key.encode(), b"recovery link", "sha256")[:16].hex()
    request = ActRequest(context.request_id, player.id, "recovery_link", body.reason, secret=secret)
    await context.ask_as_player(moderation.MODERATORS_ACT, request)
    return RecoveryLink(secret)


@api("POST", "/moderation/players/{player}/acts", status=201)
async def moderate(context: RequestContext, body: NewAct) -> Act:
    """Act on a player, and close the numbered `reports`. Without them `dismiss` closes all, others none."""
    player = await context.named_player()
    request = ActRequest(
        context.request_id,
        player.id,
        body.measure,
        body.reason,
        body.days,
        body.name,
        body.table,
        body.reports,
        body.reply,
    )
    act = await context.ask_as_player(moderation.MODERATORS_ACT, request)
    if act.measure == "rename" and act.player:
        await announce_changed_player(context.app.bus, act.player)
    return act


@api("GET", "/moderation/clubs", query=("q",), anyone=False)
async def find_any_clubs(context: RequestContext) -> Clubs:
    """The clubs whose names hold `q`. Private ones are found too."""
    return await context.ask(clubs.FIND_CLUBS, Search(context.text("q").strip(), None, for_moderator=True))


@api("POST", "/moderation/clubs/{club}/acts", status=201)
async def moderate_club(context: RequestContext, body: NewTakedown) -> Act:
    """Rename, hide, unhide or close a club."""
    request = TakedownRequest(context.request_id, "club", club_in_path(context), body)
    return await context.ask_as_player(moderation.MODERATORS_TAKEDOWN, request)


@api("POST", "/moderation/rooms/{room}/acts", status=201)
async def moderate_room(context: RequestContext, body: NewTakedown) -> Act:
    """Rename, hide, unhide or close a room. Nobody new can come into a hidden one."""
    request = TakedownRequest(context.request_id, "room", context.path_part("room"), body)
    return await context.ask_as_player(moderation.MODERATORS_TAKEDOWN, request)


@api("POST", "/moderation/tournaments/{tournament}/acts", status=201)
async def moderate_tournament(context: RequestContext, body: NewTakedown) -> Act:
    """Rename, hide, unhide or close a tournament."""
    request = TakedownRequest(context.request_id, "tournament", (await tournament_in_path(context)).id, body)
    return await context.ask_as_player(moderation.MODERATORS_TAKEDOWN, request)


@api("GET", "/moderation/tables/{table}", anyone=False)
async def table_timeline(context: RequestContext) -> Timeline:
    """A table's commands, clocks, outages and connections, over its last 3,000 commits."""
    table = str(context.table)
    from_log = await context.ask(timelines.TIMELINE, table)
    return with_sockets(from_log, await context.ask(timelines.SOCKET_EVENTS, table))


async def evidence_about(context: RequestContext, player: Player) -> tuple[PlayerEvidence, list[Page]]:
    """With the games' own parts, as they are to be shown."""
    account = await context.ask(moderation.ACCOUNT_FACTS, player.id)
    account = replace(account, acts=await _with_seen(context, account.acts))
    wins = await context.ask(rewards.WINS, player.id)
    matches = await own_matches(context, player.id, MATCHES_READ)
    parts = {}
    for name, game in web_parts().items():
        if game.evidence:
            with suppress(Unavailable, TimeoutError):
                making = game.evidence(context, player, matches)
                parts[name] = await asyncio.wait_for(making, _GAME_EVIDENCE_WITHIN)
    figures = {name: dict(part.values) for name, part in parts.items()}
    return PlayerEvidence(account, wins, matches, figures), list(parts.values())


@api("POST", "/reports", status=201, tag="company")
async def report(context: RequestContext, body: Complaint) -> Nothing:
    """Tell the moderators about a player."""
    return await context.ask_as_player(moderation.REPORT_PLAYER, body)


@api.export
async def export(context: RequestContext) -> dict[str, Any]:
    return {"moderation": (await acts_on_me(context)).acts}
