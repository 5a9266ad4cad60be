"""What release 2 stored. See tests/data/release-2."""

import json
from functools import cache
from zipfile import ZipFile

from tests.support import release
from tests.support.site import kahvehane
from tests.support.vectors import DATA

STORED = DATA / "release-2"
EXPECTED = json.loads((STORED / "expected.json").read_text())
KEYS = EXPECTED["answers"]["Ayşe"]["/api/keys"]["keys"]


@cache
def records():
    """By the id of the table or the tournament."""
    with ZipFile(STORED / "records.zip") as archive:
        return {name.removesuffix(".json"): archive.read(name) for name in archive.namelist()}


async def unpack_data_folder(data):
    await release.unpack_data_folder(data, STORED)


async def restore_backup(data):
    done = kahvehane("restore", STORED / "backup.zip", "--data", data, text=True)
    assert done.returncode == 0, done.stderr
