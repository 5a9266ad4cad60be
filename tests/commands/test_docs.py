import re
import subprocess
import sys
from pathlib import Path

import pytest

from kahvehane.config.settings import Settings
from kahvehane_gateway.features import ENDPOINTS

ROOT = Path(__file__).parents[2]
API = "".join(
    (ROOT / f"docs/{page}.md").read_text()
    for page in ("api", "yuzbir", "backgammon", "coach", "tournaments", "moderation", "bots")
)
RECORDS = (ROOT / "docs/records.md").read_text()


def test_the_example_client_plays_a_match(site):
    [example] = re.findall(r"```python\n(.*?)```", API, re.DOTALL)

    done = subprocess.run([sys.executable, "-c", example, site.url], capture_output=True, text=True)

    assert (done.stderr, done.stdout.split()[0]) == ("", "played")


def test_every_refusal_command_and_event_is_documented():
    source = "".join(
        file.read_text() for part in ("shared", "services") for file in (ROOT / part).rglob("*.py")
    )
    names = set(re.findall(r'(?:Refus(?:ed|al)\(\s*|tag=)"(\w+)"', source))

    assert len(names) > 50
    assert {name for name in names if f"`{name}`" not in API + RECORDS and f'"{name}"' not in API} == set()


def test_every_route_and_setting_is_documented():
    routes = {f"{each.method} {re.sub('{(?!game)[^}]*}', '{id}', each.path)}" for each in ENDPOINTS}
    running = (ROOT / "docs/operations.md").read_text()

    assert {route for route in routes if not re.search(f"`{re.escape(route)}[`?]", API)} == set()
    assert {name for name in Settings.__struct_fields__ if f"`{name}`" not in running} == set()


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
