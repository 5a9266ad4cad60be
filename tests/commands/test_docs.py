import re
import subprocess
import sys
from inspect import getdoc
from pathlib import Path

import pytest

from kahvehane.config import installed
from kahvehane.config.settings import Settings
from kahvehane_gateway.features import ENDPOINTS, declared
from kahvehane_gateway.http.description import openapi, socket_schema
from kahvehane_gateway.http.endpoints import Endpoints
from kahvehane_ops.local_servers.programs import ProgramSettings
from kahvehane_ops.offsite.settings import OffsiteSettings

ROOT = Path(__file__).parents[2]
SOURCE = {
    file.relative_to(ROOT).as_posix(): file.read_text()
    for part in ("shared", "services")
    for file in (ROOT / part).rglob("*.py")
}
OPENAPI = openapi(declared(Endpoints))
# A game's folder comes before the folder that holds it.
GAME_FOLDERS = {
    "backgammon": "services/tavla/kahvehane_tavla/rules/backgammon/",
    "tavla": "services/tavla/kahvehane_tavla/rules/",
    "yuzbir": "services/okey/kahvehane_okey/rules/yuzbir/",
    "okey": "services/okey/kahvehane_okey/rules/",
}


def text_of(page):
    return (ROOT / f"docs/{page}.md").read_text()


def names_in_source(pattern):
    return {(path, name) for path, text in SOURCE.items() for name in re.findall(pattern, text)}


def page_of_game_at(path):
    return next((text_of(game) for game, folder in GAME_FOLDERS.items() if path.startswith(folder)), "")


def test_the_example_client_plays_a_match(site):
    [example] = re.findall(r"```python\n(.*?)```", text_of("api"), re.DOTALL)

    done = subprocess.run([sys.executable, "-c", example, site.url], capture_output=True, text=True)

    assert (done.stderr, done.stdout.split()[0]) == ("", "played")


def test_every_route_is_in_openapi_with_its_docstring_as_the_summary():
    def summary_of(endpoint):
        return OPENAPI["paths"][re.sub(r":[^}]*", "", endpoint.path)][endpoint.method.lower()]["summary"]

    unwritten = [
        f"{each.method} {each.path}" for each in ENDPOINTS if summary_of(each) != getdoc(each.handler)
    ]

    assert len(ENDPOINTS) > 100
    assert unwritten == []


def test_every_refusal_is_in_openapi_or_on_the_page_of_its_game():
    listed = OPENAPI["components"]["schemas"]["Refusal"]["properties"]["code"]["description"]
    codes = names_in_source(r'Refus(?:ed|al|alKind)\(\s*"(\w+)"')

    assert len(codes) > 100
    assert {
        (path, code) for path, code in codes if f"`{code}`" not in listed + page_of_game_at(path)
    } == set()


def test_every_frame_command_and_event_is_described():
    def tags_in(schemas):
        return {
            tag
            for each in schemas.values()
            for tag in each.get("properties", {}).get("type", {}).get("enum", [])
        }

    # These never pass over a socket: a tournament's events are in its record, and results in their stream.
    elsewhere = {
        "shared/kahvehane/tournament/events.py": tags_in(OPENAPI["components"]["schemas"]),
        "shared/kahvehane/log/results.py": set(re.findall(r"`(\w+)`", text_of("records"))),
    }
    on_sockets = tags_in(socket_schema()["$defs"])
    tags = names_in_source(r'(?m)^class \w+\([^)]*\btag="(\w+)"')

    assert len(tags) > 100
    assert {(path, tag) for path, tag in tags if tag not in elsewhere.get(path, on_sockets)} == set()


def test_every_setting_is_on_the_page_of_settings():
    names = [*Settings.__struct_fields__, *ProgramSettings.__struct_fields__]
    names += OffsiteSettings.__struct_fields__
    for game in ("tavla", "okey"):  # the page says that their variants have the same
        names += [f"{game}_{name}" for name in installed.game(game).settings_type.__struct_fields__]

    assert {name for name in names if f"`{name}`" not in text_of("settings")} == set()


def headings_in(text):
    return {
        re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in re.findall("^#+ (.*)", text, re.M)
    }


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda page: page.name
)
def test_every_link_leads_to_its_file_its_heading_and_the_name_that_it_shows(page):
    broken = []
    for words, target in re.findall(r"\[([^\]]*)\]\((?!https?:)([^)]+)\)", page.read_text()):
        path, _, heading = target.partition("#")
        file = page.parent / path if path else page
        name = re.fullmatch(r"`(\w+)`", words)
        if not file.is_file() or (heading and heading not in headings_in(file.read_text())):
            broken.append(target)
        elif (
            name
            and file.suffix != ".md"
            and not re.search(rf"(class|def|interface) {name[1]}\b", file.read_text())
        ):
            broken.append(words)

    assert broken == []
