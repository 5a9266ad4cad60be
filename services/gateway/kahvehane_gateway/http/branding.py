"""What makes a site its operator's own: its name, logo, colour, notice, contact, documents and frame."""

import re
from colorsys import hls_to_rgb, rgb_to_hls
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from markdown_it import MarkdownIt
from markupsafe import Markup

from kahvehane.config.settings import BadSetting, Settings, read
from kahvehane.text_files import decode_text
from kahvehane_gateway.http.base_path import with_base
from kahvehane_gateway.http.languages import LANGUAGES

MAX_FILE_BYTES = 200_000
# The page's colours that follow `site_colour`, as theme.css has them.
_BY_DAY = {"lamp": "#245444", "baize": "#143229", "baize-deep": "#091a15", "chosen": "#1f4a3c"}
_BY_NIGHT = {"lamp": "#173a2f", "baize": "#0e241d", "baize-deep": "#06120e"}
_LOGO_TYPES = {
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}

Rgb = tuple[float, ...]


class Logo(NamedTuple):
    data: bytes
    content_type: str


class Branding:
    """Raises `BadSetting` if a file that the settings name cannot be used."""

    def __init__(self, settings: Settings) -> None:
        self.name = settings.site_name
        self.notice = settings.site_notice
        self.contact = settings.site_contact
        self.contact_url = _link_to(settings.site_contact)
        self.access = settings.access
        self.provider = settings.oidc_issuer and (
            settings.oidc_label or urlsplit(settings.oidc_issuer).netloc
        )
        """What players call the OpenID Connect provider, if there is one."""
        self.colour = settings.site_colour
        self.background = tinted(_BY_DAY["baize"], self.colour) if self.colour else _BY_DAY["baize"]
        self.logo = _read_logo(Path(settings.logo_file)) if settings.logo_file else None
        self.logo_url = with_base("/logo" if self.logo else "/static/common/icon.svg")
        self.icon_url = with_base("/logo" if self.logo else "/static/common/icon-192.png")
        files = {"privacy": settings.privacy_file, "terms": settings.terms_file}
        self.documents = {name: _read_document(name, Path(file)) for name, file in files.items() if file}
        """Each as HTML, by language."""
        self.header = _read_html("header", settings.header_file)
        self.footer = _read_html("footer", settings.footer_file)
        self.style = _read_text("style", Path(settings.style_file)) if settings.style_file else ""
        self.has_own_look = bool(self.header or self.footer or self.style)
        self.portal_url = f"{settings.public_origin}/" if settings.base_path else ""
        """The larger site that this one is a part of."""
        self.portal_name = urlsplit(self.portal_url).hostname

    @cached_property
    def stylesheet(self) -> str:
        def rule(colours: dict[str, str]) -> str:
            values = "".join(f"--{name}:{tinted(usual, self.colour)};" for name, usual in colours.items())
            return f":root{{{values}}}"

        return f"{rule(_BY_DAY)}\n@media (prefers-color-scheme: dark){{{rule(_BY_NIGHT)}}}\n"


@cache
def branding() -> Branding:
    return Branding(read(Settings))


def tinted(usual: str, colour: str) -> str:
    """The hue of `colour`, exactly as dark as `usual`. So any colour leaves the text as easy to read."""
    hue, _, saturation = rgb_to_hls(*_rgb(colour))
    shades = (hls_to_rgb(hue, lightness / 500, min(saturation, 0.6)) for lightness in range(500))
    nearest = min(shades, key=lambda shade: abs(_luminance(shade) - _luminance(_rgb(usual))))
    return "#" + bytes(round(255 * part) for part in nearest).hex()


def _rgb(colour: str) -> Rgb:
    return tuple(part / 255 for part in bytes.fromhex(colour[1:]))


def _luminance(rgb: Rgb) -> float:
    """As WCAG defines it."""
    red, green, blue = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in rgb)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def _link_to(contact: str) -> str | None:
    if re.fullmatch(r"(https?://|mailto:|tel:)\S+", contact):
        return contact
    return f"mailto:{contact}" if re.fullmatch(r"[^@\s]+@[^@\s]+", contact) else None


def _read_logo(path: Path) -> Logo:
    if path.suffix.lower() not in _LOGO_TYPES:
        raise BadSetting(f"logo_file must end in one of {', '.join(_LOGO_TYPES)}, unlike {path}")
    return Logo(_read_file("logo", path), _LOGO_TYPES[path.suffix.lower()])


def _read_document(name: str, path: Path) -> dict[str, Markup]:
    markdown = MarkdownIt("js-default")  # this preset escapes any HTML
    return {language: Markup(markdown.render(text)) for language, text in _by_language(name, path).items()}


def _read_html(name: str, file: str) -> dict[str, Markup]:
    texts = _by_language(name, Path(file)) if file else {}
    return {language: Markup(text) for language, text in texts.items()}


def _by_language(name: str, path: Path) -> dict[str, str]:
    """Beside terms.md, terms.en.md is for those who read English."""
    versions = {language: path.with_name(f"{path.stem}.{language}{path.suffix}") for language in LANGUAGES}
    return {language: _read_text(name, own if own.is_file() else path) for language, own in versions.items()}


def _read_text(name: str, path: Path) -> str:
    text = decode_text(_read_file(name, path))
    if not text:
        raise BadSetting(f"{path}, which {name}_file names, is not text; save it as UTF-8")
    return text.replace("\r\n", "\n")


def _read_file(name: str, path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise BadSetting(f"cannot read {path}, which {name}_file names: {error.strerror}") from None
    if not 0 < len(data) <= MAX_FILE_BYTES:
        raise BadSetting(f"{path}, which {name}_file names, must have from 1 to {MAX_FILE_BYTES:,} bytes")
    return data
