"""Profiles, boards and rankings."""

import asyncio

from aiohttp import web

from kahvehane.contracts.rewards import MATCHES, PROFILE, Board, PlayerQuery, Ranking
from kahvehane_gateway.features.clubs.api import club_called
from kahvehane_gateway.features.friends.api import blocks, friends
from kahvehane_gateway.features.games.pages import profile_parts
from kahvehane_gateway.features.rewards.boards import board_of, ranking_of
from kahvehane_gateway.features.tournaments.api import if_available, trophies_of
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.pages import Pages
from kahvehane_gateway.http.rendering import render, shown_pools

pages = Pages()


@pages("/p/{player}")
async def profile(context: RequestContext) -> web.Response:
    player = await context.named_player()
    about = PlayerQuery(player.id, context.visitor_id, context.number("offset"))
    history, profile = await asyncio.gather(context.ask(MATCHES, about), context.ask(PROFILE, about))
    return render(
        context,
        "rewards/profile.html",
        player=player,
        careers={career.game: career for career in profile.careers},
        history=history,
        game_parts=await profile_parts(context, player),
        trophies=await if_available(trophies_of(context, player.id)),
        offset=context.number("offset"),
        people=await context.players(player for match in history.matches for player in match.players),
        blocked=[each.id for each in (await blocks(context)).players] if context.visitor else [],
        friends=await friends(context) if context.visitor else None,
    )


@pages("/board")
@pages("/board/{game}")
async def board(context: RequestContext) -> web.Response:
    found = await board_of(context, context.request.match_info.get("game") or shown_pools()[0])
    return await _board_page(context, "rewards/board.html", found)


@pages("/ranking/{game}")
async def ranking(context: RequestContext) -> web.Response:
    return await _board_page(
        context, "rewards/ranking.html", await ranking_of(context, context.request.match_info["game"])
    )


async def _board_page(context: RequestContext, name: str, found: Board | Ranking) -> web.Response:
    people = await context.players(place.player for place in (*found.places, found.mine) if place)
    club = await club_called(context, context.text("club")) if context.text("club") else None
    return render(context, name, board=found, people=people, club=club)
