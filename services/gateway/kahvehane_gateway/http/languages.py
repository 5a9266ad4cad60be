"""Turkish first, and English. The source text is English, and locale/ holds a catalogue for the rest."""

import gettext
import io
from functools import cache
from pathlib import Path

from aiohttp import web
from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from kahvehane_gateway.http.cookies import read_cookie
from kahvehane_gateway.http.web_folders import package_folders

LANGUAGES = {"tr": "Türkçe", "en": "English"}
DEFAULT = "tr"
SOURCE = "en"
COOKIE = "kahvehane_language"


def language_of(request: web.Request) -> str:
    chosen = read_cookie(request, COOKIE)
    return chosen if chosen in LANGUAGES else DEFAULT


def catalogue_path(folder: Path, language: str, domain: str) -> Path:
    return folder / "locale" / f"{domain}.{language}.po"


def catalogue(folder: Path, language: str, domain: str) -> Catalog:
    """Empty if the folder has none. Its text is then shown in English."""
    path = catalogue_path(folder, language, domain)
    if not path.exists():
        return Catalog(locale=language, fuzzy=False)
    with path.open("rb") as file:
        return read_po(file, locale=language)


def _joined_catalogue(language: str, domain: str) -> Catalog:
    joined, *others = (catalogue(folder, language, domain) for folder in package_folders())
    for other in others:
        for message in other:
            if message.id and message.id not in joined and all(_forms(message.string)):
                joined[message.id] = message
    return joined


def for_pages(language: str) -> gettext.NullTranslations:
    if language == SOURCE:
        return gettext.NullTranslations()
    compiled = io.BytesIO()
    write_mo(compiled, _joined_catalogue(language, "pages"))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))


@cache
def for_scripts(language: str) -> dict[str, list[str]]:
    """Each message's plural forms, by its English singular."""
    if language == SOURCE:
        return {}
    return {
        _forms(each.id)[0]: _forms(each.string) for each in _joined_catalogue(language, "scripts") if each.id
    }


def _forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return [text] if isinstance(text, str) else list(text or ())
