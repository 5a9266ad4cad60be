"""Other servers' rows, from a kit: a folder with `peers/run.js` and `floor/run.py`."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from benchmarks.meter import Row
from kahvehane_ops.load.statistics import Report
from kahvehane_ops.local_servers.programs import NATS, provide

PEERS = {
    "boardgame.io on PostgreSQL": "boardgame-pg",
    "boardgame.io in memory": "boardgame-mem",
    "Colyseus in memory": "colyseus",
}


class Kit:
    def __init__(self, source: Path, scratch: Path) -> None:
        """It is copied, since both halves write beside themselves."""
        self._folder = scratch
        for half in ("peers", "floor"):
            shutil.copytree(source / half, scratch / half, symlinks=True)
        subprocess.run(["npm", "install", "--silent"], cwd=scratch / "peers", check=True)

    def peer(self, name: str, tables: int, seconds: float) -> Row:
        options = ["--peer", PEERS[name], "--tables", tables, "--think-ms", 0, "--seconds", seconds]
        said = self._run("peers", "node", "run.js", *options)
        return Row(
            Report(said["turns"], said["turns_per_s"], said["p50_ms"], said["p99_ms"], 0, 0, 0),
            {"all": said["cpu_us_per_turn"]},
            round(1e6 * said["generator_cores"] / said["turns_per_s"]),
            {"all": said["server_rss_mb"] + said["db_pss_mb"]},
        )

    def floor(self, sync_interval: str) -> Row:
        config, server = self._folder / "nats.conf", self._folder / "nats-server"
        config.write_text(json.dumps({"jetstream": {"sync_interval": sync_interval}}))
        server.write_text(f'#!/bin/sh\nexec "{provide(NATS).path}" --config "{config}" "$@"\n')
        server.chmod(0o755)
        said = self._run("floor", sys.executable, "run.py", "--server", server, "--client", "tuned")[
            "saturated"
        ]
        cost = said["cpu_us_per_move"]
        report = Report(said["moves"], said["moves_per_s"], said["p50_ms"], said["p99_ms"], 0, 0, 0)
        return Row(report, {"all": cost["total_without_players"]}, cost["players"], {})

    def _run(self, half: str, *command: object) -> Any:
        environment = os.environ | provide(NATS).environment
        return json.loads(
            subprocess.check_output(list(map(str, command)), cwd=self._folder / half, env=environment)
        )
