"""From a template to a response, in the reader's language."""

from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import cache, lru_cache, partial
from typing import Any, get_args
from zoneinfo import ZoneInfo

from aiohttp import web
from babel import Locale
from babel.dates import format_date, format_datetime, format_interval, format_skeleton, format_timedelta
from babel.numbers import format_decimal, format_percent
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from kahvehane import contracts
from kahvehane.config import installed, lifetimes
from kahvehane.config.settings import game_settings
from kahvehane.contracts.accounts import Avatar
from kahvehane.messaging.bus import Unavailable
from kahvehane.plugins.web import web_parts
from kahvehane.refusal import Refusal, Refused
from kahvehane.telemetry.stopwatch import timed
from kahvehane_gateway.http import assets, languages
from kahvehane_gateway.http.base_path import LinksUnderBasePath, path_and_query_of, path_of, with_base
from kahvehane_gateway.http.branding import branding
from kahvehane_gateway.http.content_policy import HEADER, content_policy
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.game_templates import exports_of
from kahvehane_gateway.http.web_folders import web_folders


def render(context: RequestContext, name: str, **values: Any) -> web.Response:
    with timed("rendering"):
        template = _templates(context.language).get_template(name)
        text = template.render(
            path=path_of(context.request),
            address=path_and_query_of(context.request),
            origin=context.origin,
            settings=context.app.settings,
            me=context.visitor,
            is_moderator=context.is_moderator,
            **values,
        )
    response = _as_page(text)
    response.enable_compression()
    return response


def _as_page(text: str) -> web.Response:
    headers = {HEADER: content_policy(branding().has_own_look)}
    return web.Response(text=text, content_type="text/html", headers=headers)


async def refusal_page(request: web.Request, refusal: Refusal) -> web.Response:
    if refusal.code == "busy":
        return _as_page(_busy_page(languages.language_of(request)))
    context = RequestContext(request)
    if refusal.code != "unavailable":
        with suppress(Refused, Unavailable):
            await context.identify()
    return render(context, "refusal.html", code=refusal.code, until=refusal.until, facts=refusal.facts)


@cache
def _busy_page(language: str) -> str:
    """Rendered once, since thousands may need it in the same moment."""
    page = _templates(language).get_template("refusal.html")
    return page.render(path="/", address="/", origin="", me=None, is_moderator=False, code="busy")


@cache
def has_template(name: str) -> bool:
    return any((folder / "templates" / name).is_file() for folder in web_folders())


def shown_games() -> list[str]:
    """Those that can be played in a browser."""
    return list(web_parts())


def shown_pools() -> list[str]:
    """Every rating pool, in the order of the games."""
    return list(dict.fromkeys([*map(installed.rating_pool, shown_games()), *installed.rating_pools()]))


@cache
def _seats_of(name: str) -> int:
    """With its default options."""
    game = installed.game(name)
    return game.setup({}, game_settings(game), None).seats


def game_words(language: str, game: str) -> dict[str, Any]:
    return exports_of(_templates(language), "words", game)


@cache
def template_exports(language: str, name: str) -> dict[str, Any]:
    """The variables and macros that a template defines."""
    return vars(_templates(language).get_template(name).module)


@cache
def _templates(language: str) -> Environment:
    templates = Environment(
        loader=FileSystemLoader([folder / "templates" for folder in web_folders()]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        extensions=["jinja2.ext.i18n", LinksUnderBasePath],
    )
    templates.policies["ext.i18n.trimmed"] = True
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    templates.install_gettext_translations(languages.for_pages(language), newstyle=True)  # type: ignore[attr-defined]

    locale = Locale.parse(language)

    def ago(milliseconds: int) -> str:
        since = datetime.fromtimestamp(milliseconds / 1000, UTC) - datetime.now(UTC)
        return format_timedelta(since, add_direction=True, locale=locale)

    def duration(seconds: float) -> str:
        return format_timedelta(int(seconds), threshold=2, locale=locale)

    def week(monday: date) -> str:
        sunday = min(monday, date.max - timedelta(days=6)) + timedelta(days=6)
        return format_interval(monday, sunday, "yMMMd", locale=locale)

    def period(first: date, length: str) -> str:
        return (
            week(first)
            if length == "week"
            else format_date(first, {"month": "LLLL y", "year": "y"}[length], locale)
        )

    def moment(milliseconds: int, timezone: str) -> str:
        when = datetime.fromtimestamp(milliseconds / 1000, ZoneInfo(timezone))
        return format_datetime(when, "d MMMM y HH:mm (z)", locale=locale)

    @lru_cache(64)  # a table of figures has hundreds of times on a few days
    def weekday_and_day(when: date) -> str:
        return format_skeleton("MMMEd", when, locale=locale)

    def start(milliseconds: int, timezone: str) -> str:
        when = datetime.fromtimestamp(milliseconds / 1000, ZoneInfo(timezone))
        return f"{weekday_and_day(when.date())} {when:%H:%M}"

    def time_of_day(milliseconds: int, timezone: str) -> str:
        when = datetime.fromtimestamp(milliseconds // 100 / 10, ZoneInfo(timezone))
        return format_datetime(when, "HH:mm:ss.S", locale=locale)

    def day(when: date, with_year: bool = False) -> str:
        return format_date(when, "d MMM y" if with_year else "d MMM", locale=locale)

    def day_of(milliseconds: int, timezone: str) -> str:
        return day(datetime.fromtimestamp(milliseconds / 1000, ZoneInfo(timezone)).date())

    decimal = lru_cache(4096)(partial(format_decimal, locale=locale))

    def number(value: float, digits: int = 0) -> str:
        return decimal(round(value, digits))

    def percent(share: float) -> str:
        return format_percent(round(share, 3), locale=locale, decimal_quantization=False)

    templates.filters |= {
        "number": number,
        "percent": percent,
        "ago": ago,
        "duration": duration,
        "period": period,
        "day": day,
        "day_of": day_of,
        "name_in": lambda player, people: people[player].labelled_name if player in people else "",
        "start": start,
        "moment": moment,
        "time_of_day": time_of_day,
        "seconds": lambda milliseconds: number(milliseconds / 1000, 1),
    }
    templates.globals |= {
        "site": branding(),
        "with_base": with_base,
        "language": language,
        "languages": languages.LANGUAGES,
        "script_messages": languages.for_scripts(language),
        "games": shown_games(),
        "pools": shown_pools(),
        "words_of": partial(exports_of, templates, "words"),
        "home_of": partial(exports_of, templates, "home"),
        "settings_of": cache(lambda game: game_settings(installed.game(game))),
        "seats_of": _seats_of,
        "avatars": get_args(Avatar),
        "has_bot": installed.has_bot,
        "has_template": has_template,
        "static_files": assets.static_files(),
        "contracts": contracts,
        "lifetimes": lifetimes,
    }
    return templates
