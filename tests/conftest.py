import gc
import os
from contextlib import AsyncExitStack
from pathlib import Path

import pytest
from hypothesis import settings

from kahvehane.client import Client
from tests.support.memory_disk import MEMORY, has_room_in_memory
from tests.support.people import PASSWORD, SUFFIXES
from tests.support.playing import match_between
from tests.support.servers import outside_servers
from tests.support.site import Site

PATIENT_PEOPLE_QUICK_BOTS = {
    "tavla_rest_seconds": 600,
    "backgammon_rest_seconds": 600,
    "okey_rest_seconds": 600,
    "yuzbir_rest_seconds": 600,
    "bot_pace_seconds": 0,
}
STAND_INS = {"proxy_hops": 1, "push_services": "http://127.0.0.1:*", "pairing_seconds": 3}
LONGEST = (
    "test_archive",
    "test_one_server",
    "test_deadlines",
    "test_outside_games",
    "test_crowds",
    "test_faults",
    "test_hostile",
    "test_for_everyone",
    "test_up",
    "test_site_parts",
    "test_outside_copies",
    "test_okey",
)
FOLDERS = ("browser", "site", "commands", "rules", "deployments")
collect_ignore = ["deployments"]  # they need root, and run only when named: make deployments

# Every site that a test starts inherits these.
os.environ |= {
    "KAHVEHANE_PASSWORD_MEGABYTES": "1",
    "KAHVEHANE_BOT_WORKERS": "1",
    "KAHVEHANE_REVIEW_NICENESS": "0",  # other tests would starve a review
}
if (
    has_room_in_memory()
):  # syncing to a disk is most of the servers' work; power cuts have a disk of their own
    os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", MEMORY)
settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """Each process takes one module at a time, in this order.

    Modules with a site of their own go first, so that no shared site idles beside them. Long ones go before
    short ones, so that all processes end together. Those that need no shared site mostly wait for servers,
    so they are mixed by name with the browser's, which keep the cores busy.
    """
    on_shared_site = {item.path for item in items if "site" in item.fixturenames}

    def place(item):
        folder = item.path.parent.name
        if folder in ("site", "commands") and item.path not in on_shared_site:
            folder = "browser"
        has_own_site = hasattr(item.module, "site")
        return not has_own_site, item.path.stem not in LONGEST, FOLDERS.index(folder), item.path.name

    items.sort(key=place)
    gc.freeze()  # all that collecting has imported would otherwise be searched again and again


@pytest.fixture(scope="session", autouse=True)
def _without_the_tests_libraries():
    """For the processes that tests start. Not at import, since pytest's own workers need them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parent / "support/not_installed"), prepend=os.pathsep)
        yield


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The site that most tests share. Its logs are verbose, and no rest ends by itself."""
    data = tmp_path_factory.mktemp("site") / "data"
    with (
        outside_servers() as servers,
        Site(data, log_level="debug", **PATIENT_PEOPLE_QUICK_BOTS, **STAND_INS, **servers) as site,
    ):
        yield site


@pytest.fixture
async def guest(site):
    """Makes guests of the site."""
    async with AsyncExitStack() as guests:

        async def enter(name="Misafir"):
            client = await guests.enter_async_context(Client(site.url))
            client.id = (await client.enter(name)).id
            return client

        yield enter


@pytest.fixture
async def member(guest):
    """Makes registered players. A name gets a suffix, since the site is shared."""

    async def register(name="Üye"):
        client = await guest()
        client.name = f"{name} {next(SUFFIXES)}"
        client.recovery_code = (await client.register(client.name, PASSWORD)).recovery_code
        return client

    return register


@pytest.fixture
async def members(member):
    return await member("Ayşe"), await member("Mehmet")


@pytest.fixture
async def players(guest):
    return await guest("Ayşe"), await guest("Mehmet")


@pytest.fixture
async def seats(players):
    """A match to 5, at its first turn."""
    async with match_between(*players, length=5) as seats:
        yield seats
