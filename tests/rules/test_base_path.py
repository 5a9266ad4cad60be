"""No address bypasses the base path. "Addresses" in docs/developing.md gives the rules."""

import re
from pathlib import Path

import pytest
from jinja2 import Environment

from kahvehane.config.settings import BadSetting, Settings, read
from kahvehane_cli.options import TABLE
from kahvehane_gateway.http import base_path

ROOT = Path(__file__).parents[2]
A_TABLE = "0-tavla-live-3ojslagwo42bsd54x3dq"
# The templates' expressions that give no path within the site, but a whole address, a query or a fragment.
NO_PATHS = r"""with_base\(|site\.\w+_url\b|origin\b|search\b|['"][#?]"""
# The scripts' variables that hold an address which has the base path already.
WHOLE_ADDRESSES = r"withBase\(|address\b|link\.href\b|[\"`][?#]"
RULES = {
    ".html": {
        rf"""\b(href|src|action)=["']\{{(\{{-? *+(?!{NO_PATHS})|%)""": "write {{ with_base(…) }}",
        r"""\b(href|src|action)=["'](\.|(?!\w+:)\w)""": "begin the path with /",
        r"""\b(href|src|action)=/|\b(srcset|poster|formaction)=["']?/|url\(["']?/""": "use with_base",
    },
    ".js": {
        rf"(?<![#\w])(fetch|location\.assign|location\.replace|sendBeacon)\(\s*+(?!{WHOLE_ADDRESSES})": (
            "use withBase"
        ),
        r"""\b(href|src|action|location)("?,|:| =)\s*["'`]/""": "use withBase",
        r"""\b((open|register|URL|import|Worker|EventSource)\(|from)\s*["'`]/""": "use withBase",
        r"""["'`]/static/(?<!withBase\(./static/)""": "use withBase",
        r"new WebSocket\((?!.*withBase)": "use withBase",
        r"location\.pathname": "use currentPath()",
        r"\b(local|session)Storage\b": "use localStore or sessionStore",
        r"(indexedDB\.open|BroadcastChannel|caches\.open)\((?!.*BASE_PATH)": "put BASE_PATH into the name",
    },
    ".css": {r"""(url\(|@import )["']?/""": "use an address relative to the stylesheet"},
    ".py": {
        r'HTTP(Found|SeeOther|MovedPermanently|\w+Redirect)\(\s*(location=)?f?"/': "use with_base",
        r'"Location"(:|\] =) f?"/': "use with_base",
        r"HTTP(Found|SeeOther)\((back|path)\b": "use with_base",
        r"request\.(path|path_qs|raw_path|rel_url|url)\b": "use path_of",
        r"request\.cookies": "use read_cookie",
        r"response\.(set|del)_cookie\((?![^)]*path=)": "give path=cookie_path()",
    },
}
HELPERS = {"base_path.py", "cookies.py", "base-path.js", "storage.js", "noble.js"}


def faults_in(text, suffix):
    return [
        (text.count("\n", 0, found.start()) + 1, advice)
        for pattern, advice in RULES[suffix].items()
        for found in re.finditer(pattern, text)
    ]


@pytest.mark.parametrize("suffix", RULES)
def test_no_address_bypasses_the_base_path(suffix):
    files = [path for folder in ("services", "examples/pig") for path in (ROOT / folder).rglob(f"*{suffix}")]

    faults = [
        f"{path.relative_to(ROOT)}:{line}: {advice}"
        for path in files
        if path.name not in HELPERS
        for line, advice in faults_in(path.read_text(), suffix)
    ]

    assert files
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("suffix", "line"),
    [
        (".html", '<a href="{{ target }}">'),
        (".html", '<a href="clubs">'),
        (".html", '<img srcset="/static/a.png 2x">'),
        (".js", 'location.assign("/");'),
        (".js", "await fetch(path);"),
        (".js", "link.href = `/t/${table}`;"),
        (".js", 'link.setAttribute("href", "/clubs");'),
        (".js", 'picture("cup", "/static/cup.svg");'),
        (".js", 'localStorage.getItem("pace");'),
        (".css", 'background: url("/static/a.svg");'),
        (".py", 'raise web.HTTPSeeOther(f"/t/{table}")'),
        (".py", 'if request.path.startswith("/api/"):'),
        (".py", 'response.set_cookie("state", state)'),
    ],
)
def test_a_bypass_is_found(suffix, line):
    assert faults_in(line, suffix)


def test_a_templates_own_links_get_the_base_path_and_its_values_do_not(monkeypatch):
    monkeypatch.setattr(base_path, "base_path", lambda: "/oyun")
    source = """<a href="/t/{{ id }}"><img src='/logo'><a href="//example.org">{{ header }}"""

    template = Environment(extensions=[base_path.LinksUnderBasePath]).from_string(source)

    assert template.render(id=1, header='<a href="/news">') == (
        """<a href="/oyun/t/1"><img src='/oyun/logo'><a href="//example.org"><a href="/news">"""
    )


@pytest.mark.parametrize(
    ("path", "base"), [("", ""), ("/", ""), ("/oyun", "/oyun"), ("/kent/oyun-2.0/", "/kent/oyun-2.0")]
)
def test_the_base_path_is_that_of_the_public_url(path, base):
    settings = read(Settings, {"KAHVEHANE_PUBLIC_URL": f"https://example.org{path}"})

    assert (settings.public_origin, settings.base_path) == ("https://example.org", base)


@pytest.mark.parametrize("path", ["//oyun", "/../oyun", "/oyun?a", "/oyun#a", "/{oyun}", '/o"yun', "/çay"])
def test_a_path_that_would_need_escaping_is_refused(path):
    with pytest.raises(BadSetting, match="must be an address such as"):
        read(Settings, {"KAHVEHANE_PUBLIC_URL": f"https://example.org{path}"})


def test_commands_take_a_tables_link_under_a_path():
    named = TABLE.fullmatch(f"https://example.org/kent/t/t/{A_TABLE}/replay#3")

    assert (named["site"], named["table"]) == ("https://example.org/kent/t", A_TABLE)
