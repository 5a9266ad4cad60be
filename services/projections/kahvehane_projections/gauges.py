"""Gauges of the whole site. Every replica reports the same, so take their maximum and not their sum."""

import asyncio
import time
from functools import partial

from prometheus_client import Gauge

from kahvehane.config import installed
from kahvehane.log.playtime import wall_time
from kahvehane.runtime.database import Database
from kahvehane.telemetry.metrics import registry_of
from kahvehane_projections.dice import dice_statistics

COUNT_EVERY = 10
_COUNT_AT_LEAST_EVERY = 120
REVEAL_WITHIN = 10_000

_gauge = partial(Gauge, registry=registry_of("projections"))
TABLES = _gauge("kahvehane_tables", "Tables that have not ended", ["game"])
UNREVEALED = _gauge("kahvehane_unrevealed_tables", "Tables that ended 10 s ago or more, and have no seed")
FACES = _gauge("kahvehane_dice_faces", "How often each face has come up, at tables that have ended", ["face"])
FAIRNESS = _gauge("kahvehane_dice_p_value", "Of the chi-square test over the 36 rolls, or 1")

_OPEN = """
    SELECT split_part(table_id, '-', 2), count(*) FROM tables WHERE NOT revealed AND outcome IS NULL
    GROUP BY 1
"""
_UNREVEALED = """
    SELECT count(*) FROM tables JOIN seats USING (table_id)
    WHERE NOT revealed AND outcome IS NOT NULL AND seat = 0 AND ended_at < %s
"""


async def update_gauges(database: Database) -> None:
    """It reads every open table. With very many it then rests, so as to take a thousandth of the time."""
    began = time.monotonic()
    tables = dict(await database.rows(_OPEN))
    for game in installed.game_names():
        TABLES.labels(game).set(tables.get(game, 0))
    [unrevealed] = await database.column(_UNREVEALED, wall_time() - REVEAL_WITHIN)
    UNREVEALED.set(unrevealed)
    dice = await dice_statistics(database)
    for face, count in enumerate(dice.faces, 1):
        FACES.labels(face).set(count)
    FAIRNESS.set(dice.pairs_test.p if dice.pairs_test else 1)
    await asyncio.sleep(min(1000 * (time.monotonic() - began), _COUNT_AT_LEAST_EVERY) - COUNT_EVERY)
