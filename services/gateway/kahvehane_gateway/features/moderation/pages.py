"""The moderators' pages. `access.py` closes them to everyone else."""

from aiohttp import web

from kahvehane.table.ids import SPELLING
from kahvehane_gateway.features.invitations.api import site_invitations
from kahvehane_gateway.features.moderation.api import (
    evidence_about,
    find_any_clubs,
    find_any_players,
    moderators_acts,
    open_reports,
    table_timeline,
)
from kahvehane_gateway.http.base_path import with_base
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.pages import Pages
from kahvehane_gateway.http.rendering import render

pages = Pages()


@pages("/moderation")
async def overview(context: RequestContext) -> web.Response:
    if table := SPELLING.search(context.text("q")):
        raise web.HTTPSeeOther(with_base(f"/moderation/tables/{table[0]}"))
    return render(
        context,
        "moderation/overview.html",
        query=context.text("q"),
        found=(await find_any_players(context)).players,
        clubs=(await find_any_clubs(context)).clubs if context.text("q").strip() else [],
        after=context.number("after"),
        reports=(await open_reports(context)).reports,
        offset=context.number("offset"),
        history=await moderators_acts(context),
        invitations=(await site_invitations(context)).invitations,
    )


@pages("/moderation/players/{player}")
async def player_page(context: RequestContext) -> web.Response:
    player = await context.named_player()
    evidence, game_parts = await evidence_about(context, player)
    people = await context.players(each for match in evidence.matches for each in match.players)
    return render(
        context,
        "moderation/player.html",
        player=player,
        evidence=evidence,
        game_parts=game_parts,
        people=people,
    )


@pages("/moderation/tables/{table}")
async def timeline_page(context: RequestContext) -> web.Response:
    timeline = await table_timeline(context)
    return render(
        context,
        "moderation/timeline.html",
        game=context.table.game,
        timeline=timeline,
        people=await context.players(timeline.players),
        shows_all="all" in context.request.query,
    )
