"""A player's own pages, anyone's profile, and the weekly board."""

from aiohttp import web

from kahvehane.api.inbox import Inbox
from kahvehane_gateway.api import accounts, company, inbox, rewards
from kahvehane_gateway.pages.rendering import render
from kahvehane_gateway.visit import Visit

routes = web.RouteTableDef()


@routes.get("/account")
async def account(request: web.Request) -> web.Response:
    visit = await Visit.identified(request)
    if not visit.visitor:
        return render(visit, "account/page.html")
    return render(
        visit,
        "account/page.html",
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
    history = await rewards.matches(visit)
    return render(
        visit,
        "profile.html",
        player=await visit.named_player(),
        careers={career.game: career for career in (await rewards.profile(visit)).careers},
        history=history,
        offset=visit.number("offset"),
        people=await visit.players(player for match in history.matches for player in match.players),
        blocked=[each.id for each in (await company.blocks(visit)).players] if visit.visitor else [],
    )


@routes.get("/board")
@routes.get("/board/{game}")
async def board(request: web.Request) -> web.Response:
    visit = await Visit.identified(request)
    week = await rewards.board(visit)
    people = await visit.players(place.player for place in (*week.places, week.mine) if place)
    return render(visit, "board.html", board=week, people=people)
