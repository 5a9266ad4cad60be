"""Routes for moderators, which `access.py` closes to everyone else, and what a player is told."""

import asyncio
from contextlib import suppress

from kahvehane.contracts import Nothing, Search, clubs, friends, invitations, moderation, rewards, timelines
from kahvehane.contracts.accounts import Player, Players
from kahvehane.contracts.clubs import Clubs
from kahvehane.contracts.invitations import Invitation, InvitationRequest, Invitations, NewInvitation
from kahvehane.contracts.moderation import (
    Act,
    ActRequest,
    Acts,
    ActsOnMe,
    NewAct,
    NewTakedown,
    PlayerEvidence,
    Reports,
    Seen,
    TakedownRequest,
)
from kahvehane.contracts.rewards import PastMatch, PlayerQuery
from kahvehane.contracts.timelines import Timeline
from kahvehane.messaging.bus import Unavailable
from kahvehane.plugins.web import Page, web_parts
from kahvehane.records.timeline import with_sockets
from kahvehane_gateway.api.clubs import club_in_path
from kahvehane_gateway.api.endpoints import Endpoints
from kahvehane_gateway.context import RequestContext
from kahvehane_gateway.visibility import tournament_in_path

MATCHES_READ = 100
_GAME_EVIDENCE_WITHIN = 10

api = Endpoints()


@api("GET", "/me/moderation", allow_banned=True)
async def acts_on_me(context: RequestContext) -> ActsOnMe:
    """What moderators have done to you or yours, and which of your reports they have handled."""
    return await context.ask(moderation.ACTS_ON, context.me.id)


@api("POST", "/me/moderation/seen", idempotent=True)
async def mark_acts_seen(context: RequestContext, body: Seen) -> Nothing:
    return await context.ask_as_player(moderation.MARK_SEEN, body.number)


@api("GET", "/moderation/reports", query=("after",), anyone=False)
async def open_reports(context: RequestContext) -> Reports:
    """The next ten after this number, the oldest first."""
    return Reports(await context.ask(moderation.MODERATORS_REPORTS, context.number("after")))


@api("GET", "/moderation/acts", query=("offset",), anyone=False)
async def moderators_acts(context: RequestContext) -> Acts:
    return await context.ask(moderation.ACTS, context.number("offset"))


@api("GET", "/moderation/players", query=("q",), anyone=False)
async def find_any_players(context: RequestContext) -> Players:
    """By the start of a registered name, or by id. Banned players are found too."""
    text = context.text("q").strip()
    by_id = await context.players([text] if text.isalnum() else [])
    by_name = await context.ask(friends.FIND_PLAYERS, Search(text, None, for_moderator=True))
    return Players([*by_id.values(), *by_name.players])


@api("GET", "/moderation/players/{player}", anyone=False)
async def player_evidence(context: RequestContext) -> PlayerEvidence:
    """What a judgement needs. It is for a person to weigh."""
    evidence, _ = await evidence_about(context, await context.named_player())
    return evidence


@api("POST", "/moderation/players/{player}/acts", status=201)
async def moderate(context: RequestContext, body: NewAct) -> Act:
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
    return await context.ask_as_player(moderation.MODERATORS_ACT, request)


@api("GET", "/moderation/clubs", query=("q",), anyone=False)
async def find_any_clubs(context: RequestContext) -> Clubs:
    """Those whose names hold `q`. Private ones are found too."""
    return await context.ask(clubs.FIND_CLUBS, Search(context.text("q").strip(), None, for_moderator=True))


@api("POST", "/moderation/clubs/{club}/acts", status=201)
async def moderate_club(context: RequestContext, body: NewTakedown) -> Act:
    request = TakedownRequest(context.request_id, "club", club_in_path(context), body)
    return await context.ask_as_player(moderation.MODERATORS_TAKEDOWN, request)


@api("POST", "/moderation/tournaments/{tournament}/acts", status=201)
async def moderate_tournament(context: RequestContext, body: NewTakedown) -> Act:
    request = TakedownRequest(context.request_id, "tournament", (await tournament_in_path(context)).id, body)
    return await context.ask_as_player(moderation.MODERATORS_TAKEDOWN, request)


@api("GET", "/moderation/tables/{table}", anyone=False)
async def table_timeline(context: RequestContext) -> Timeline:
    table = str(context.table)
    from_log = await context.ask(timelines.TIMELINE, table)
    return with_sockets(from_log, await context.ask(timelines.SOCKET_EVENTS, table))


@api("GET", "/moderation/invitations", anyone=False)
async def site_invitations(context: RequestContext) -> Invitations:
    """Those that can still be used."""
    return await context.ask(invitations.INVITATIONS, Nothing())


@api("POST", "/moderation/invitations", status=201)
async def invite_to_site(context: RequestContext, body: NewInvitation) -> Invitation:
    return await context.ask(invitations.INVITE, InvitationRequest(context.request_id, body, context.me.id))


@api("DELETE", "/moderation/invitations/{id}", idempotent=True)
async def revoke_site_invitation(context: RequestContext) -> Nothing:
    return await context.ask(invitations.REVOKE_INVITATION, context.path_part("id"))


async def evidence_about(context: RequestContext, player: Player) -> tuple[PlayerEvidence, list[Page]]:
    """With the games' own parts, as they are to be shown."""
    account = await context.ask(moderation.ACCOUNT_FACTS, player.id)
    wins = await context.ask(rewards.WINS, player.id)
    matches = await _latest_matches(context, player)
    parts = {}
    for name, game in web_parts().items():
        if game.evidence:
            with suppress(Unavailable, TimeoutError):
                making = game.evidence(context, player, matches)
                parts[name] = await asyncio.wait_for(making, _GAME_EVIDENCE_WITHIN)
    figures = {name: dict(part.values) for name, part in parts.items()}
    return PlayerEvidence(account, wins, matches, figures), list(parts.values())


async def _latest_matches(context: RequestContext, player: Player) -> list[PastMatch]:
    """As the player sees them, so private tables are named."""
    matches: list[PastMatch] = []
    offset: int | None = 0
    while offset is not None and offset < MATCHES_READ:
        page = await context.ask(rewards.MATCHES, PlayerQuery(player.id, player.id, offset))
        matches += page.matches
        offset = page.next_offset
    return matches
