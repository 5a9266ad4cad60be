"""Help, and the choice of language."""

import re

from aiohttp import web

from kahvehane.config import installed
from kahvehane_gateway.http import languages
from kahvehane_gateway.http.base_path import with_base
from kahvehane_gateway.http.context import COOKIE_SECONDS, RequestContext
from kahvehane_gateway.http.cookies import cookie_path
from kahvehane_gateway.http.pages import Pages
from kahvehane_gateway.http.rendering import has_template, render, shown_games

pages = Pages()


@pages("/help", allow_banned=True)
@pages("/help/{game}", allow_banned=True)
async def help_page(context: RequestContext) -> web.Response:
    game = context.request.match_info.get("game") or shown_games()[0]
    if game not in installed.game_names() or not has_template(f"{game}/help.html"):
        raise web.HTTPNotFound
    return render(context, f"{game}/help.html", game=game)


@pages("/language/{code}", identify=False, reach="strangers")
async def switch_language(context: RequestContext) -> web.Response:
    code = context.request.match_info["code"]
    back = context.request.query.get("back", "/")
    if code not in languages.LANGUAGES:
        raise web.HTTPNotFound
    is_ours = re.fullmatch(r"(/|(/[A-Za-z0-9-]+)+)(\?[!-~]*)?", back)
    response = web.Response(status=303, headers={"Location": with_base(back if is_ours else "/")})
    response.set_cookie(languages.COOKIE, code, path=cookie_path(), max_age=COOKIE_SECONDS, samesite="Lax")
    return response
