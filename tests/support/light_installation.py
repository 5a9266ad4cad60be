"""`python -m tests.support.light_installation VENV`: is it small, and does it work?"""

import subprocess
import sys
from pathlib import Path

from msgspec import json

from kahvehane.config import installed
from kahvehane.plugins.cli import cli_parts
from kahvehane.records.signing import public_key, signed
from kahvehane.records.table import record_of
from tests.support.offline_table import OfflineTable

MAX_BYTES = 30_000_000
KEY = bytes(32)
EXAMPLE = Path(__file__).parents[2] / "examples/bot.py"


def check(environment):
    size = sum(file.stat().st_size for file in environment.rglob("*") if not file.is_symlink())
    assert size < MAX_BYTES, f"the light installation has {size:,} bytes"
    files = []
    for name in installed.game_names():
        game = installed.game(name)
        seats = game.setup({}, game.settings_type(), None).seats
        options = cli_parts()[name].random_player.options
        played = OfflineTable(game, 1, list("abcd")[:seats], **options).play().revealed()
        files.append(file := environment / f"{name}.json")
        file.write_bytes(json.encode(signed(record_of(game, played.commits), KEY)))
    subprocess.run([environment / "bin/kahvehane", "verify", "--key", public_key(KEY), *files], check=True)
    importing = f"import runpy; runpy.run_path({str(EXAMPLE)!r})"
    subprocess.run([environment / "bin/python", "-I", "-c", importing], check=True)
    print(f"{size / 1e6:.1f} MB")


if __name__ == "__main__":
    check(Path(sys.argv[1]))
