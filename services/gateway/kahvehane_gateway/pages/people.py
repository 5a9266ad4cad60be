"""A player's own pages, anyone's profile, and the weekly board."""

import asyncio

from aiohttp import web

from kahvehane.api.inbox import Inbox
from kahvehane.messages.projections import MATCHES, PROFILE, About
from kahvehane_gateway.api import accounts, company, inbox, rewards
from kahvehane_gateway.pages.rendering import render, shown_pools
from kahvehane_gateway.visit import Visit

routes = web.RouteTableDef()


@routes.get("/account")
async def account(request: web.Request) -> web.Response:
    visit = await Visit.identified(request, banned_too=True)
    registering = "register" in request.query
    if not visit.visitor:
        return render(visit, "account/page.html", registering=registering)
    return render(
        visit,
        "account/page.html",
        registering=registering,
        wanted=await inbox.wanted(visit),
        tokens=(await accounts.tokens(visit)).tokens,
        blocked=(await company.blocks(visit)).players,
    )


@routes.get("/inbox")
async def notices(request: web.Request) -> web.Response:
    visit = await Visit.identified(request)
    mine = await inbox.inbox(visit) if visit.visitor else Inbox(0, [])
    people = await visit.players(player for notice in mine.notices for player in notice.others)
    return render(visit, "inbox.html", inbox=mine, people=people)


@routes.get("/p/{player}")
async def profile(request: web.Request) -> web.Response:
    visit = await Visit.identified(request)
    player = await visit.named_player()
    about = About(player.id, visit.visitor_id, visit.number("offset"))
    history, profile = await asyncio.gather(visit.ask(MATCHES, about), visit.ask(PROFILE, about))
    return render(
        visit,
        "profile.html",
        player=player,
        careers={career.game: career for career in profile.careers},
        history=history,
        offset=visit.number("offset"),
        people=await visit.players(player for match in history.matches for player in match.players),
        blocked=[each.id for each in (await company.blocks(visit)).players] if visit.visitor else [],
    )


@routes.get("/board")
@routes.get("/board/{game}")
async def board(request: web.Request) -> web.Response:
    visit = await Visit.identified(request)
    week = await rewards.board_of(visit, request.match_info.get("game") or shown_pools()[0])
    people = await visit.players(place.player for place in (*week.places, week.mine) if place)
    return render(visit, "board.html", board=week, people=people)
