"""Turkish first, and English. The source text is English, and locale/ holds a catalogue for the rest."""

import gettext
import io
from functools import cache
from pathlib import Path

from aiohttp import web
from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

LANGUAGES = {"tr": "Türkçe", "en": "English"}
DEFAULT = "tr"
SOURCE = "en"
COOKIE = "kahvehane_language"
PACKAGE = Path(__file__).parent


def language_of(request: web.Request) -> str:
    chosen = request.cookies.get(COOKIE, DEFAULT)
    return chosen if chosen in LANGUAGES else DEFAULT


def catalogue_path(language: str, domain: str) -> Path:
    return PACKAGE / "locale" / f"{domain}.{language}.po"


def catalogue(language: str, domain: str) -> Catalog:
    with catalogue_path(language, domain).open("rb") as file:
        return read_po(file, locale=language)


def for_pages(language: str) -> gettext.NullTranslations:
    if language == SOURCE:
        return gettext.NullTranslations()
    compiled = io.BytesIO()
    write_mo(compiled, catalogue(language, "pages"))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))


@cache
def for_scripts(language: str) -> dict[str, list[str]]:
    """Each message's plural forms, by its English singular."""
    if language == SOURCE:
        return {}
    return {_forms(each.id)[0]: _forms(each.string) for each in catalogue(language, "scripts") if each.id}


def _forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return [text] if isinstance(text, str) else list(text or ())
