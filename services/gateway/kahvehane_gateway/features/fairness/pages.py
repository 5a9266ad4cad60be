"""The dice's statistics, and the verifier as one file."""

from aiohttp import web

from kahvehane_gateway.features.fairness.api import dice, keys
from kahvehane_gateway.http import assets
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.pages import Pages
from kahvehane_gateway.http.rendering import render, shown_games

pages = Pages()


@pages("/dice")
async def dice_page(context: RequestContext) -> web.Response:
    return render(context, "fairness/dice.html", dice=await dice(context), keys=(await keys(context)).keys)


@pages("/verifier.html", identify=False)
async def verifier(context: RequestContext) -> web.Response:
    verifiers = [f"{game}/verifier.js" for game in shown_games()]
    scripts = ["fairness/offline.js", *filter(assets.static_files().get, verifiers)]
    modules = {name: assets.for_import_map(name) for script in scripts for name in assets.imported_by(script)}
    style = "\n".join(assets.text_of(name) for name in ("common/theme.css", "fairness/report.css"))
    published = (await keys(context)).keys
    check = assets.text_of("common/browser-check.js")
    response = render(
        context, "fairness/verifier.html", modules=modules, style=style, keys=published, browser_check=check
    )
    response.headers["Content-Disposition"] = 'attachment; filename="kahvehane-verifier.html"'
    return response
