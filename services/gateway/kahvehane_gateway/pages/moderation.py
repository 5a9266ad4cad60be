"""The moderators' pages. `access.py` closes them to everyone else."""

from aiohttp import web

from kahvehane.table.ids import SPELLING
from kahvehane_gateway.api import moderation
from kahvehane_gateway.context import RequestContext
from kahvehane_gateway.pages.rendering import render

routes = web.RouteTableDef()


@routes.get("/moderation")
async def overview(request: web.Request) -> web.Response:
    context = await RequestContext.identified(request)
    if table := SPELLING.search(context.text("q")):
        raise web.HTTPSeeOther(f"/moderation/tables/{table[0]}")
    return render(
        context,
        "moderation/overview.html",
        query=context.text("q"),
        found=(await moderation.find_any_players(context)).players,
        clubs=(await moderation.find_any_clubs(context)).clubs if context.text("q").strip() else [],
        after=context.number("after"),
        reports=(await moderation.open_reports(context)).reports,
        offset=context.number("offset"),
        history=await moderation.moderators_acts(context),
        invitations=(await moderation.site_invitations(context)).invitations,
    )


@routes.get("/moderation/players/{player}")
async def player_page(request: web.Request) -> web.Response:
    context = await RequestContext.identified(request)
    player = await context.named_player()
    evidence, game_parts = await moderation.evidence_about(context, player)
    people = await context.players(each for match in evidence.matches for each in match.players)
    return render(
        context,
        "moderation/player.html",
        player=player,
        evidence=evidence,
        game_parts=game_parts,
        people=people,
    )


@routes.get("/moderation/tables/{table}")
async def timeline_page(request: web.Request) -> web.Response:
    context = await RequestContext.identified(request)
    timeline = await moderation.table_timeline(context)
    return render(
        context,
        "moderation/timeline.html",
        game=context.table.game,
        timeline=timeline,
        people=await context.players(timeline.players),
        shows_all="all" in request.query,
    )
