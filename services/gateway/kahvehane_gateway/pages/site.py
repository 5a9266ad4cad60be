"""Help, the dice's statistics, the choice of language, and the files that a browser keeps."""

import re

from aiohttp import web

from kahvehane.config import installed
from kahvehane_gateway import assets, languages
from kahvehane_gateway.api import fairness
from kahvehane_gateway.context import COOKIE_SECONDS, RequestContext
from kahvehane_gateway.pages.rendering import has_template, render, shown_games, template

routes = web.RouteTableDef()


@routes.get("/help")
@routes.get("/help/{game}")
async def help_page(request: web.Request) -> web.Response:
    game = request.match_info.get("game") or shown_games()[0]
    if game not in installed.game_names() or not has_template(f"{game}/help.html"):
        raise web.HTTPNotFound
    return render(await RequestContext.identified(request, allow_banned=True), f"{game}/help.html", game=game)


@routes.get("/dice")
async def dice(request: web.Request) -> web.Response:
    context = await RequestContext.identified(request)
    return render(
        context, "dice.html", dice=await fairness.dice(context), keys=(await fairness.keys(context)).keys
    )


@routes.get("/verifier.html")
async def verifier(request: web.Request) -> web.Response:
    verifiers = [f"{game}/verifier.js" for game in shown_games()]
    script = assets.as_one_script(["fairness/offline.js", *filter(assets.static_files().get, verifiers)])
    style = "\n".join(assets.text_of(name) for name in ("common/theme.css", "fairness/report.css"))
    context = RequestContext(request)
    keys = (await fairness.keys(context)).keys
    response = render(context, "verifier.html", script=script, style=style, keys=keys)
    response.headers["Content-Disposition"] = 'attachment; filename="kahvehane-verifier.html"'
    return response


@routes.get("/worker.js")
async def service_worker(request: web.Request) -> web.Response:
    """With its words in it, since it runs while no page is open."""
    words = template(request, "notices.html").module.as_json()  # type: ignore[attr-defined]
    script = f"const WORDS = {words};\n{assets.text_of('news/worker.js')}"
    return web.Response(text=script, content_type="text/javascript")


@routes.get("/language/{code}")
async def switch_language(request: web.Request) -> web.Response:
    code = request.match_info["code"]
    back = request.query.get("back", "/")
    if code not in languages.LANGUAGES:
        raise web.HTTPNotFound
    is_ours = re.fullmatch(r"(/|(/[A-Za-z0-9-]+)+)(\?[!-~]*)?", back)
    response = web.Response(status=303, headers={"Location": back if is_ours else "/"})
    response.set_cookie(languages.COOKIE, code, max_age=COOKIE_SECONDS, samesite="Lax")
    return response
