"""The parts of a site know each other. Most tests here start only servers, and no service."""

import asyncio
import shutil
import subprocess
from itertools import count
from zipfile import ZipFile

import pytest
from msgspec.structs import replace

from kahvehane.client import Client
from kahvehane.log.provision import provide_streams, update_shard
from kahvehane.log.shards import stream_names
from kahvehane.messaging.outage import retry_on_outage
from kahvehane_ops.backups import restoring
from kahvehane_ops.backups.history import results_without_tables
from kahvehane_ops.backups.reading import opened
from kahvehane_ops.instance import instance_at
from kahvehane_ops.local_servers.ports import free_port
from kahvehane_ops.parts import marking
from kahvehane_ops.parts.comparing import compare_parts
from kahvehane_ops.parts.in_streams import identity_in_streams
from kahvehane_ops.parts.problems import WrongParts
from tests.support import release, release_2
from tests.support.folders import copy_of, environment, query, refusal, refused_start, servers_of, succeeds
from tests.support.people import rewards_of
from tests.support.playing import match_between, play_out
from tests.support.site import KAHVEHANE, Site
from tests.support.waiting import eventually

NAMES = {"nats": "streams", "postgres": "database", "archive": "archive", "secrets": "keys"}


@pytest.fixture(scope="module")
async def folders(tmp_path_factory):
    """Two sites, each as its release left it, and adopted."""
    home = tmp_path_factory.mktemp("parts")
    for name, stored in (("own", release_2), ("other", release)):
        await stored.unpack_data_folder(old := home / f"{name} without an id")
        await succeeds("provision", "--data", copy_of(old, home / name))
    return home


@pytest.fixture
def data(folders, tmp_path):
    yield copy_of(folders / "own", tmp_path / "data")
    shutil.rmtree(tmp_path / "data")


@pytest.fixture
def old_data(folders, tmp_path):
    yield copy_of(folders / "own without an id", tmp_path / "old")
    shutil.rmtree(tmp_path / "old")


@pytest.fixture(scope="module")
async def spare_servers(tmp_path_factory):
    async with instance_at(tmp_path_factory.mktemp("spare") / "data", new=1) as instance:
        yield instance


@pytest.fixture
async def empty_servers(spare_servers, tmp_path):
    await empty(spare_servers)
    return spare_servers._replace(
        settings=replace(spare_servers.settings, archive_url=str(tmp_path / "store"))
    )


async def empty(instance):
    settings, bus = instance
    for stream in await stream_names(bus):
        await bus.jetstream.delete_stream(stream)
    own = "SELECT nspname FROM pg_namespace WHERE nspname !~ '^(pg_|public|information_schema)'"
    for (schema,) in await query(settings.database_url, own):
        await query(settings.database_url, f"DROP SCHEMA {schema} CASCADE")


def urls_of(instance):
    return {"nats_url": instance.settings.nats_url, "database_url": instance.settings.database_url}


class Killed(BaseException):
    pass


def kill_before(patch, last, module, names):
    steps = count(1)

    def counted(step):
        def take(*arguments):
            if next(steps) == last:
                raise Killed
            return step(*arguments)

        return take

    for name in names:
        patch.setattr(module, name, counted(getattr(module, name)))


async def kill_when(path, *arguments):
    process = await asyncio.create_subprocess_exec(KAHVEHANE, *map(str, arguments))
    try:
        async with asyncio.timeout(60):
            while not path.exists():  # noqa: ASYNC110
                await asyncio.sleep(0.005)
    finally:
        process.kill()
        await process.wait()


def test_an_adopted_site_has_one_id_in_all_its_parts_and_another_site_has_another(folders):
    own, other = (
        {(folders / site / part / "site-id").read_text() for part in NAMES} for site in ("own", "other")
    )

    assert len(own) == len(other) == 1
    assert own != other


@pytest.mark.parametrize("part", NAMES)
@pytest.mark.parametrize("site", ["data", "old_data"])
async def test_a_missing_or_empty_part_is_named_and_the_site_is_whole_once_it_is_back(request, site, part):
    data = request.getfixturevalue(site)
    aside = (data / part).rename(data.with_name("aside"))

    line = await refused_start(data)

    assert (str(data / part) in line, f"accept-loss {NAMES[part]}" in line) == (True, True), line
    assert not (data / part).exists()
    (data / part).mkdir()
    assert await refusal("backup", data.with_name("site.zip"), "--data", data) == line
    assert not data.with_name("site.zip").exists()
    aside.replace(data / part)
    await succeeds("provision", "--data", data)


async def test_a_folder_that_has_lost_both_servers_makes_no_new_site(data):
    for part in ("nats", "postgres", "archive"):
        shutil.rmtree(data / part)

    line = await refused_start(data)

    assert ("the streams in" in line, "the database in" in line) == (True, True)


@pytest.mark.parametrize("part", NAMES)
async def test_another_sites_part_is_named(folders, data, part):
    copy_of(folders / "other" / part, data / part)

    assert f"{data / part} is another site's" in await refused_start(data)


@pytest.mark.parametrize(
    ("part", "cause"),
    [("nats", "the stream RESULTS"), ("postgres", "(postgres/)"), ("secrets", "(secrets/")],
)
async def test_a_site_of_an_earlier_release_is_not_adopted_with_another_sites_part(
    folders, old_data, part, cause
):
    copy_of(folders / "other without an id" / part, old_data / part)

    assert cause in await refused_start(old_data)
    assert list(old_data.glob("*/site-id")) == []


async def test_a_site_that_an_earlier_release_opened_without_its_accounts_is_not_adopted(old_data):
    async with servers_of(old_data) as servers:
        await query(servers["database_url"], "TRUNCATE lobby.players CASCADE")

    assert "lacks the players in the streams" in await refused_start(old_data)


@pytest.mark.parametrize("site", ["data", "old_data"])
async def test_another_sites_key_files_are_named(request, folders, site):
    data = request.getfixturevalue(site)
    for name in ("dice-keys", "signing-keys"):
        shutil.copy(folders / "other/secrets" / name, data / "secrets")

    line = await refused_start(data)

    assert [f"{data}/secrets/{name}-keys is another site's" in line for name in ("dice", "signing")] == [
        True
    ] * 2


async def test_a_key_can_be_added_and_later_be_the_only_one(data):
    keys = data / "secrets/dice-keys"

    for text in (keys.read_text() + "ab" * 32, "ab" * 32):
        keys.write_text(text)
        await succeeds("provision", "--data", data)


async def test_lost_secrets_are_put_right_with_the_keys_of_a_backup(data):
    shutil.rmtree(data / "secrets")
    (data / "secrets").mkdir()
    with ZipFile(release_2.STORED / "backup.zip") as backup:
        for name in ("dice-keys", "signing-keys"):
            (data / "secrets" / name).write_bytes(backup.read(f"keys/{name}"))

    await succeeds("provision", "--data", data)

    async with servers_of(data) as servers:
        assert await query(servers["database_url"], "SELECT 1 FROM lobby.players WHERE name = 'Ayşe'")


async def test_a_lost_node_of_a_cluster_is_named_and_can_be_filled_by_the_others(tmp_path):
    data = tmp_path / "data"
    await succeeds("restore", release.STORED / "backup.zip", "--data", data, "--nats-nodes", 3)
    shutil.rmtree(data / "nats-3")

    assert f"{data / 'nats-3'} is missing" in await refused_start(data)

    (data / "nats-3").mkdir()
    await succeeds("provision", "--data", data)


async def test_a_cluster_has_no_compressed_stream_since_a_restart_can_damage_one(tmp_path):
    async with instance_at(tmp_path / "data", new=3) as (_, bus):
        await retry_on_outage(lambda: provide_streams(bus, shards=2, copies=3))
        made = await retry_on_outage(lambda: bus.jetstream.stream_info("TABLES_0"))
        await bus.jetstream.update_stream(made.config, compression="s2")  # as an earlier release made it

        await update_shard(bus, 0)

        updated = await bus.jetstream.stream_info("TABLES_0")
    assert (made.config.compression, updated.config.compression) == ("none", "none")


async def test_an_older_copy_of_a_server_is_refused_until_its_loss_is_accepted_and_results_count_again(
    folders, data
):
    async def play(site):
        async with Client(site.url) as one, Client(site.url) as other:
            await one.enter("Bir")
            await other.enter("İki")
            async with match_between(one, other, length=1) as seats:
                await play_out(seats)
            return await rewards_of(one, seats[0].table.id)

    with Site(data) as site:
        await play(site)
    newest = copy_of(data / "postgres", data.with_name("newest"))

    copy_of(folders / "own/postgres", data / "postgres")
    assert "the database in PostgreSQL is an older copy" in await refused_start(data)
    copy_of(newest, data / "postgres")
    copy_of(folders / "own/nats", data / "nats")
    assert "RESULTS in NATS ends at" in await refused_start(data)
    async with servers_of(data) as servers:
        assert "but tournaments has read it to" in await refusal("serve", "tournaments", **servers)
    assert "accept-loss streams" in await refusal("accept-loss", "keys", "--data", data)

    await succeeds("accept-loss", "streams", "--data", data)

    with Site(data) as site:
        assert (await play(site)).why == "guest"


@pytest.mark.parametrize("part", NAMES)
async def test_a_site_goes_on_without_a_part_whose_loss_is_accepted(data, part):
    shutil.rmtree(data / part)

    await succeeds("accept-loss", NAMES[part], "--data", data)

    async with instance_at(data) as (settings, bus):
        found = await compare_parts(settings, bus, data)
        accounts = await query(settings.database_url, "SELECT 1 FROM lobby.players")
    assert (found.problems, found.is_marked) == ([], True)
    assert (bool(accounts), bool(found.archive.indexed)) == (part != "postgres", part != "archive")


async def test_archived_tables_whose_results_were_in_the_lost_streams_open_after_catching_up(data):
    table = min({*release_2.EXPECTED["archived"].values()} & release_2.records().keys())
    shutil.rmtree(data / "nats")

    assert "catch-up projections" in await succeeds("accept-loss", "streams", "--data", data)

    with Site(data) as site:
        await succeeds("catch-up", "projections", "--data", data)
        async with Client(site.url, release_2.EXPECTED["accounts"]["Ayşe"]["token"]) as ayse:
            assert await ayse.record(table) == release_2.records()[table]
            assert await rewards_of(ayse, table)


async def test_accepting_the_archives_loss_gives_up_on_results_whose_tables_are_in_no_file(data, tmp_path):
    shutil.rmtree(data / "archive/tables/0")
    async with servers_of(data) as servers:  # as release 2's `archive --forget` left it
        await query(servers["database_url"], "DELETE FROM archive.files WHERE shard = 0")
    await succeeds("backup", tmp_path / "before.zip", "--data", data)

    await succeeds("accept-loss", "archive", "--data", data)

    await succeeds("backup", tmp_path / "after.zip", "--data", data)
    in_that_file = sorted(each for each in release_2.EXPECTED["archived"].values() if each.startswith("0-"))
    assert results_without_tables(tmp_path / "before.zip") == in_that_file
    assert results_without_tables(tmp_path / "after.zip") == []


async def test_no_loss_is_accepted_of_a_whole_site(data):
    assert "nothing is lost" in await refusal("accept-loss", "database", "--data", data)


async def test_outside_servers_that_are_not_of_one_site_are_refused_by_commands_and_services(
    folders, data, empty_servers, tmp_path
):
    spare = urls_of(empty_servers)
    async with servers_of(data) as own, servers_of(folders / "other") as other:
        for changed, cause in [
            ({"database_url": spare["database_url"]}, "the database in PostgreSQL is empty"),
            ({"nats_url": spare["nats_url"]}, "the streams in NATS are missing"),
            ({"nats_url": other["nats_url"]}, "are of two sites"),
        ]:
            for command in (["provision"], ["rebuild"], ["serve", "notify"]):
                assert cause in await refusal(*command, cwd=tmp_path, **own | changed)
        strange_keys = {"dice_key_file": folders / "other/secrets/dice-keys"}
        assert "is another site's" in await refusal("serve", "dice", **own, **strange_keys)
        assert "missing or empty" in await refusal(
            "serve",
            "projections",
            **own,
            signing_key_file=data / "secrets/signing-keys",
            archive_url=tmp_path / "none",
        )
        assert "is another site's" in await refusal("archive", **own, archive_url=folders / "other/archive")

    line = await refusal("provision", cwd=tmp_path, **spare, archive_url=data / "archive")
    assert "the servers are empty, but the archive" in line
    assert await stream_names(empty_servers.bus) == []


async def test_outside_servers_of_an_earlier_release_are_adopted_only_together(
    old_data, empty_servers, tmp_path
):
    spare = urls_of(empty_servers)
    async with servers_of(old_data) as own:
        for name, cause in [("database_url", "database in PostgreSQL is empty"), ("nats_url", "are missing")]:
            assert cause in await refusal("provision", cwd=tmp_path, **own | {name: spare[name]})
        service = await asyncio.create_subprocess_exec(
            KAHVEHANE, "serve", "clock", env=environment(**own), stderr=subprocess.PIPE
        )
        try:
            assert b"run: kahvehane provision" in await service.stderr.readline()

            await succeeds("provision", cwd=tmp_path, **own)

            while b'"started"' not in (line := await service.stderr.readline()):
                assert line
        finally:
            service.terminate()
            await service.communicate()


async def test_making_a_site_is_finished_whatever_step_it_is_killed_at(empty_servers, monkeypatch):
    settings, bus = empty_servers
    steps = ["mark_database", "provide_streams", "mark_archive", "save_ends", "mark_streams"]
    for step in count(1):
        await empty(empty_servers)
        shutil.rmtree(settings.archive_url, ignore_errors=True)
        with monkeypatch.context() as patch:
            kill_before(patch, step, marking, steps)
            try:
                await marking.provide_site(settings, bus, None, 1)
                break
            except Killed:
                await marking.provide_site(settings, bus, None, 1)

        found = await compare_parts(settings, bus, None)
        assert (found.problems, found.is_marked, found.archive.sites) == ([], True, [found.site]), step
    assert step == 7


async def test_a_first_start_that_is_killed_again_and_again_still_starts(tmp_path):
    data = tmp_path / "data"
    for made in ("nats", "postgres/new", "postgres/data", "secrets/dice-keys", "archive/site-id"):
        await kill_when(data / made, "up", "--port", free_port(), "--data", data)

    with Site(data) as site:
        assert await eventually(site.is_ready)


@pytest.mark.parametrize("made", ["run", "postgres/data", "secrets/dice-keys"])
async def test_a_folder_whose_restore_was_killed_never_opens(tmp_path, made):
    data = tmp_path / "data"

    await kill_when(data / made, "restore", release_2.STORED / "backup.zip", "--data", data)

    assert "was cut short" in await refused_start(data)
    assert "was cut short" in await refusal("backup", tmp_path / "site.zip", "--data", data)


async def test_outside_servers_whose_restore_was_killed_never_open(empty_servers, tmp_path, monkeypatch):
    settings, bus = empty_servers
    keys = {"dice_key_file": tmp_path / "dice-keys", "signing_key_file": tmp_path / "signing-keys"}
    for name, value in environment(**urls_of(empty_servers), **keys).items():
        monkeypatch.setenv(name, value)
    steps = ["provide_streams", "apply_erasures", "derive", "resume_tables", "checkpoint"]
    with (release.STORED / "backup.zip").open("rb") as source:
        backup = opened(source, "backup.zip")
        for step in range(1, len(steps) + 1):
            await empty(empty_servers)
            await marking.provide_site(replace(settings, archive_url=""), bus, None, 1)  # as Kubernetes does
            with monkeypatch.context() as patch:
                kill_before(patch, step, restoring, steps)
                with pytest.raises(Killed):
                    await restoring.restore(backup, (), None, 1, lambda _count: None)

            assert await identity_in_streams(bus) is None  # which every service waits for
            with pytest.raises(WrongParts, match="was cut short"):
                await marking.provide_site(settings, bus, None, 1)
