"""A game is one package. import-linter checks the imports, and this checks the rest."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from kahvehane.config import installed
from kahvehane.table.events import Revealed
from tests.support.pure_table import PureTable

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("game", installed.game_names())
def test_at_most_eight_files_outside_its_package_name_a_game(game):
    package = next(name for name in installed.service_names() if game in installed.games_refereed_by(name))
    files = [
        *ROOT.glob("*.*"),
        ROOT / "Makefile",
        *(ROOT / "shared").rglob("*.*"),
        *(ROOT / "services").rglob("*.*"),
    ]

    naming = [
        str(file.relative_to(ROOT))
        for file in files
        if file.is_file()
        and file.suffix != ".pyc"
        and not file.is_relative_to(ROOT / "services" / package)
        and re.search(game.encode(), file.read_bytes(), re.IGNORECASE)
    ]

    assert len(naming) <= 8, naming


@pytest.mark.parametrize("service", ["gateway", "lobby", "projections"])
def test_a_host_loads_no_bot_and_no_engine(service):
    program = f"""if True:
        import sys
        from kahvehane.config import installed
        from kahvehane.plugins.formats import export_formats
        from kahvehane.plugins.web import web_parts
        from kahvehane_cli.main import main
        main.get_command(None, "serve")
        installed.service("{service}"), web_parts(), export_formats()
        print(*sys.modules)
    """

    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()

    assert "kahvehane_tavla.web" in loaded
    assert [name for name in loaded if re.match(r"bgsage|kahvehane_\w+\.(bot|cli)\b", name)] == []


@pytest.mark.parametrize("name", installed.game_names())
def test_no_command_is_behind_an_event_of_the_lifecycle_that_a_forger_puts_first(name):
    game = installed.game(name)
    bench = PureTable(game).begin()

    assert game.command_behind(Revealed("00" * 32), bench.state, 1, 1) is None
