"""Release 1: what it stored. See tests/data/release-1."""

import json
import tarfile
from collections import defaultdict
from functools import cache
from zipfile import ZipFile

import psycopg
from msgspec import convert, to_builtins

from kahvehane.log.commit import read_commit
from kahvehane.log.receipts import Receipts
from kahvehane_ops.local_servers.folder import DataFolder
from kahvehane_ops.local_servers.postgres import start_postgres
from kahvehane_ops.local_servers.supervisor import Supervisor
from tests.support.vectors import DATA
from tests.support.waiting import eventually

STORED = DATA / "release-1"
EXPECTED = json.loads((STORED / "expected.json").read_text())


@cache
def records():
    with ZipFile(STORED / "records.zip") as archive:
        return {name.removesuffix(".json"): archive.read(name) for name in archive.namelist()}


@cache
def logs():
    """Each table's commits."""
    tables = defaultdict(list)
    with ZipFile(STORED / "backup.zip") as archive:
        for name in ("streams/TABLES_0.txt", "streams/TABLES_1.txt"):
            for line in archive.read(name).splitlines():
                commit = read_commit(line.split(b" ", 1)[1])
                tables[commit.table].append(commit)
    return dict(tables)


async def unpack_data_folder(data, stored=STORED):
    with tarfile.open(stored / "data.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # Python has it from 3.11.4
        archive.extractall(data)
    folder = await DataFolder.take(data)
    supervisor = Supervisor(folder)
    try:
        url = await start_postgres(folder, supervisor)
        with await eventually(lambda: _connection(url)) as connection:
            connection.execute((data / "postgres.sql").read_bytes())
    finally:
        await supervisor.stop(first=())
        folder.release()


def _connection(url):
    try:
        return psycopg.connect(url)
    except psycopg.OperationalError:
        return None


def holds(value, expected):
    """A later version may add fields, and after a player's careers those of new games."""
    if isinstance(expected, dict) and "careers" in expected:
        value = value | {"careers": value["careers"][: len(expected["careers"])]}
    if isinstance(expected, dict) and "ratings" in expected and value.get("corrections"):
        return _holds_corrected_career(value, expected)
    if isinstance(expected, dict):
        return all(key in value and holds(value[key], each) for key, each in expected.items())
    if isinstance(expected, list):
        return len(value) == len(expected) and all(map(holds, value, expected))
    return value == expected


def _holds_corrected_career(career, expected):
    """Its graph has gained each annulled match, and the step that took it back."""
    ratings = career["ratings"]
    unchanged = {key: each for key, each in expected.items() if key not in ("ratings", "rating_before")}
    return (
        holds(career, unchanged)
        and all(each in ratings for each in expected["ratings"])
        and len(ratings) == len(expected["ratings"]) + 2 * len(career["corrections"])
        and ratings[-1][1] == career["standing"]["rating"]
    )


def holds_state(snapshot, expected):
    receipts = convert(expected["receipts"], Receipts, str_keys=True)
    return snapshot.receipts == receipts and all(
        holds(plain(getattr(snapshot, part)), expected[part]) for part in ("table", "state")
    )


def plain(value):
    return json.loads(json.dumps(to_builtins(value)))
