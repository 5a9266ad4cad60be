"""A player's own pages, anyone's profile, and the boards."""

import asyncio

from aiohttp import web

from kahvehane.contracts.inbox import Inbox
from kahvehane.contracts.invitations import CHECK_INVITATION
from kahvehane.contracts.moderation import ActsOnMe
from kahvehane.contracts.rewards import MATCHES, PROFILE, Board, PlayerQuery, Ranking
from kahvehane_gateway.api import accounts, boards, clubs, friends, inbox, moderation, social, tournaments
from kahvehane_gateway.context import RequestContext
from kahvehane_gateway.pages.games import profile_parts
from kahvehane_gateway.pages.identity import KEPT_DAYS
from kahvehane_gateway.pages.rendering import render, shown_pools
from kahvehane_gateway.pages.tournaments import annulled_among, if_available

routes = web.RouteTableDef()


@routes.get("/account")
async def account(request: web.Request) -> web.Response:
    context = await RequestContext.identified(request, allow_banned=True)
    registering = "register" in request.query
    if not context.visitor:
        return render(context, "account/page.html", registering=registering)
    return render(
        context,
        "account/page.html",
        registering=registering,
        wanted=await inbox.wanted(context),
        tokens=(await accounts.tokens(context)).tokens,
        blocked=(await social.blocks(context)).players,
    )


@routes.get("/join/{code}")
async def join(request: web.Request) -> web.Response:
    context = await RequestContext.identified(request, allow_banned=True)
    if context.visitor and context.visitor.registered:
        raise web.HTTPSeeOther("/")
    code = context.path_part("code")
    await context.ask(CHECK_INVITATION, code)
    return render(context, "account/join.html", code=code, kept_days=KEPT_DAYS)


@routes.get("/inbox")
async def notices(request: web.Request) -> web.Response:
    context = await RequestContext.identified(request)
    mine = await inbox.inbox(context) if context.visitor else Inbox(0, [])
    people = await context.players(player for notice in mine.notices for player in notice.others)
    told = await moderation.acts_on_me(context) if context.visitor else ActsOnMe([])
    annulled = await annulled_among(context, [notice.table for notice in mine.notices if notice.verdict])
    return render(context, "inbox.html", inbox=mine, people=people, told=told, annulled=annulled)


@routes.get("/p/{player}")
async def profile(request: web.Request) -> web.Response:
    context = await RequestContext.identified(request)
    player = await context.named_player()
    about = PlayerQuery(player.id, context.visitor_id, context.number("offset"))
    history, profile = await asyncio.gather(context.ask(MATCHES, about), context.ask(PROFILE, about))
    return render(
        context,
        "profile.html",
        player=player,
        careers={career.game: career for career in profile.careers},
        history=history,
        game_parts=await profile_parts(context, player),
        trophies=await if_available(tournaments.trophies_of(context, player.id)),
        offset=context.number("offset"),
        people=await context.players(player for match in history.matches for player in match.players),
        blocked=[each.id for each in (await social.blocks(context)).players] if context.visitor else [],
        friends=await friends.friends(context) if context.visitor else None,
    )


@routes.get("/board")
@routes.get("/board/{game}")
async def board(request: web.Request) -> web.Response:
    context = await RequestContext.identified(request)
    found = await boards.board_of(context, request.match_info.get("game") or shown_pools()[0])
    return await _board_page(context, "board.html", found)


@routes.get("/ranking/{game}")
async def ranking(request: web.Request) -> web.Response:
    context = await RequestContext.identified(request)
    return await _board_page(
        context, "ranking.html", await boards.ranking_of(context, request.match_info["game"])
    )


async def _board_page(context: RequestContext, name: str, found: Board | Ranking) -> web.Response:
    people = await context.players(place.player for place in (*found.places, found.mine) if place)
    club = await clubs.club_called(context, context.text("club")) if context.text("club") else None
    return render(context, name, board=found, people=people, club=club)
