"""Pages, rendered on the server. Whatever moves on them is in static/."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from typing import Any

from aiohttp import web
from babel.dates import format_timedelta
from jinja2 import Environment, PackageLoader, StrictUndefined

from kahvehane import installed, messages
from kahvehane.api import MAX_NAME_LENGTH
from kahvehane.api.players import Player
from kahvehane.api.tables import MyTables
from kahvehane.bus import Unavailable
from kahvehane.messages import Nothing, TablesOf
from kahvehane.refusal import Refusal, Refused
from kahvehane.runtime.settings import Settings, game_settings
from kahvehane_gateway import assets, languages
from kahvehane_gateway.backend import Backend, table_of
from kahvehane_gateway.http_api import COOKIE_SECONDS, offset_of


class Pages:
    def __init__(self, backend: Backend, settings: Settings) -> None:
        self._backend = backend
        self._settings = settings
        self._games = {name: game_settings(installed.game(name)) for name in installed.game_names()}

    async def home(self, request: web.Request) -> web.Response:
        me = await self._backend.visitor(request)
        return self._render(request, "home.html", me=me, tavla_away=await self._why_away("tavla"))

    async def lists(self, request: web.Request) -> web.Response:
        """The part of the front page that it fetches again and again."""
        me, offset = await self._backend.visitor(request), offset_of(request)
        offered = (await messages.OPEN_TABLES.ask(self._backend.bus, Nothing())).tables
        mine = await self._tables_of(me, offset)
        return self._render(
            request,
            "lists.html",
            offered=[each for each in offered if not me or each.host.id != me.id],
            mine=mine,
            offset=offset,
            names=await self._backend.names(player for each in mine.tables for player in each.players),
        )

    async def session(self, request: web.Request) -> web.Response:
        """For scripts, which cannot read the cookie. Being nobody is no error here."""
        me = await self._backend.visitor(request)
        return web.json_response({"name": me.name if me else None})

    async def help(self, request: web.Request) -> web.Response:
        game = request.match_info.get("game", "tavla")
        if game not in self._games:
            raise web.HTTPNotFound
        return self._render(request, f"{game}/help.html", game=game)

    async def table(self, request: web.Request) -> web.Response:
        table, me = table_of(request), await self._backend.visitor(request)
        view = await self._backend.view(table, me)
        page = {
            "table": str(table),
            "me": me and me.id,
            "names": await self._backend.names(seat.player for seat in view.table.seats),
            "publicUrl": self._settings.public_url.rstrip("/"),
        }
        scripts = assets.imported_by(f"{table.game}/table.js")
        return self._render(
            request, f"{table.game}/table.html", game=table.game, me=me, page=page, scripts=scripts
        )

    async def review(self, request: web.Request) -> web.Response:
        table, me = table_of(request), await self._backend.visitor(request)
        if table.game != "tavla":
            raise web.HTTPNotFound
        view = await self._backend.view(table, me)
        names = await self._backend.names(seat.player for seat in view.table.seats)
        return self._render(request, "tavla/review.html", table=view.table, seat=view.seat, names=names)

    async def verifier(self, request: web.Request) -> web.Response:
        script = assets.as_one_script("fairness/offline.js")
        style = "\n".join(assets.text_of(name) for name in ("common/theme.css", "fairness/report.css"))
        response = self._render(request, "verifier.html", script=script, style=style)
        response.headers["Content-Disposition"] = 'attachment; filename="kahvehane-verifier.html"'
        return response

    async def switch_language(self, request: web.Request) -> web.Response:
        code, back = request.match_info["code"], request.query.get("back", "/")
        if code not in languages.LANGUAGES:
            raise web.HTTPNotFound
        is_ours = re.fullmatch(r"(/[A-Za-z0-9-]+)+", back)
        response = web.Response(status=303, headers={"Location": back if is_ours else "/"})
        response.set_cookie(languages.COOKIE, code, max_age=COOKIE_SECONDS, samesite="Lax")
        return response

    def refusal(self, request: web.Request, refusal: Refusal) -> web.Response:
        return self._render(request, "refusal.html", code=refusal.code)

    async def _why_away(self, game: str) -> str | None:
        try:
            with suppress(Unavailable):  # a restart is no reason to hold up the page
                await messages.CAN_PLAY.ask(self._backend.bus, game, patience=0.5)
        except Refused as refused:
            return refused.detail
        return None

    async def _tables_of(self, me: Player | None, offset: int) -> MyTables:
        if not me:
            return MyTables([], None)
        return await messages.TABLES_OF.ask(self._backend.bus, TablesOf(me.id, offset))

    def _render(self, request: web.Request, template: str, **values: Any) -> web.Response:
        page = _templates(languages.language_of(request)).get_template(template)
        text = page.render(
            path=request.rel_url.raw_path, settings=self._settings, games=self._games, **values
        )
        response = web.Response(text=text, content_type="text/html")
        response.enable_compression()
        return response


@cache
def _templates(language: str) -> Environment:
    templates = Environment(
        loader=PackageLoader("kahvehane_gateway"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        extensions=["jinja2.ext.i18n"],
    )
    templates.policies["ext.i18n.trimmed"] = True
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    templates.install_gettext_translations(languages.for_pages(language), newstyle=True)  # type: ignore[attr-defined]

    def ago(milliseconds: int) -> str:
        since = datetime.fromtimestamp(milliseconds / 1000, UTC) - datetime.now(UTC)
        return format_timedelta(since, add_direction=True, locale=language)

    def duration(seconds: float) -> str:
        return format_timedelta(int(seconds), threshold=2, locale=language)

    templates.filters |= {"ago": ago, "duration": duration}
    templates.globals |= {
        "language": language,
        "languages": languages.LANGUAGES,
        "script_messages": languages.for_scripts(language),
        "max_name_length": MAX_NAME_LENGTH,
    }
    return templates
