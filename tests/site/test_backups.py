"""Backups of release 2's site: archive files as they are, erasure lists, lost history, and room."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZIP_STORED, ZipFile

import pytest
from click import ClickException

from kahvehane.client import Client
from kahvehane.config.settings import Settings
from kahvehane.log.purging import purge, tables_in
from kahvehane.log.streams import subject_of
from kahvehane.table.ids import TableId
from kahvehane_lobby.pruning import prune
from kahvehane_ops.backups.history import lost_since
from kahvehane_ops.backups.reading import opened
from kahvehane_ops.backups.room import watching_room
from kahvehane_ops.instance import instance_at
from tests.support import release
from tests.support.folders import query, refusal, run, servers_of, succeeds
from tests.support.people import PASSWORD, rewards_of
from tests.support.playing import match_between, play_out
from tests.support.pure_table import refused
from tests.support.release_2 import EXPECTED, STORED, records, unpack_data_folder
from tests.support.site import Site

ACCOUNTS = EXPECTED["accounts"]
ARCHIVED = set(EXPECTED["archived"].values())
_SMALL_DISK = 'mount -t tmpfs -o size=$1 tmpfs "$0" && echo mounted && exec cat'


@pytest.fixture(scope="module")
async def site(tmp_path_factory):
    await unpack_data_folder(data := tmp_path_factory.mktemp("backed up") / "data")
    with Site(data, archive_every_seconds=0) as running:
        yield running


async def backed_up(site, file):
    file.parent.mkdir(exist_ok=True)
    await succeeds("backup", file, "--data", site.data)
    return file


def erased_by(file):
    with ZipFile(file) as backup:
        return set(backup.read("erased.txt").decode().split())


def changed(source, target, change):
    """A copy of a backup. `change` gets each entry's name and bytes."""
    with ZipFile(source) as old, ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return target


async def erase(client, password=None):
    await client.request("POST", "/api/me/erasure", {"password": password} if password else {})


@contextmanager
def small_disk(folder, size):
    """In a mount namespace that lasts as long as its one process."""
    folder.mkdir()
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", _SMALL_DISK, folder, size]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline() == b"mounted\n", "this test needs user namespaces"
        yield Path(f"/proc/{holder.pid}/root{folder}")


async def test_archive_files_are_saved_and_restored_as_they_are_and_nothing_of_them_enters_jetstream(
    site, tmp_path
):
    files = {
        str(file.relative_to(site.data)): file.read_bytes() for file in site.data.glob("archive/**/*.xz")
    }
    table = TableId.parse(EXPECTED["archived"]["tavla private"])
    with ZipFile(STORED / "backup.zip") as old:
        lines = old.read(f"streams/TABLES_{table.shard}.txt").splitlines()
    async with site.bus() as bus:  # as a crash of NATS would
        for line in [each for each in lines if each.startswith(subject_of(table).encode())][:5]:
            await bus.jetstream.publish(subject_of(table), line.partition(b" ")[2])

    file = await backed_up(site, tmp_path / "site.zip")
    await succeeds("restore", file, "--data", data := tmp_path / "data")

    with ZipFile(file) as backup:
        saved = [each for each in backup.infolist() if each.filename.startswith("archive/")]
        assert {each.filename: backup.read(each) for each in saved} == files != {}
        assert {each.compress_type for each in saved} == {ZIP_STORED}
    assert {name: (data / name).read_bytes() for name in files} == files
    with Site(data) as restored:
        async with restored.bus() as bus:
            assert ARCHIVED.isdisjoint([*await tables_in(bus, 0), *await tables_in(bus, 1)])
        async with Client(restored.url, ACCOUNTS["Ayşe"]["token"]) as ayse:
            for each in ARCHIVED & records().keys():
                assert await ayse.record(each) == records()[each]
        assert (await succeeds("audit", "--data", data)).endswith("Findings: none.\n")


def test_what_a_crash_had_brought_back_is_left_out_of_an_earlier_releases_backup(tmp_path):
    def with_a_remnant(name, text):
        return text + b"".join(text.splitlines(keepends=True)[:5]) if name == "streams/TABLES_0.txt" else text

    files = [STORED / "backup.zip", changed(STORED / "backup.zip", tmp_path / "crashed.zip", with_a_remnant)]

    with files[0].open("rb") as sound, files[1].open("rb") as crashed:
        assert list(opened(crashed, "").messages("TABLES_0")) == list(opened(sound, "").messages("TABLES_0"))


async def test_a_restore_of_an_earlier_releases_backup_applies_later_lists_and_its_backups_keep_them(
    site, tmp_path, member, guest
):
    zeynep = ACCOUNTS["Zeynep"]
    newcomer = await member()
    visitor = await guest()
    async with Client(site.url, zeynep["session"]) as client:
        await erase(client, zeynep["password"])
    await erase(newcomer, PASSWORD)
    await erase(visitor)
    async with site.schema("lobby") as lobby, site.bus() as bus:
        await lobby.rows("UPDATE players SET created_at = '2000-01-01' WHERE id = %s", visitor.id)
        await prune(lobby, bus, Settings())
    later = await backed_up(site, tmp_path / "backups/later")
    older = shutil.copy(STORED / "backup.zip", tmp_path / "backups")
    (tmp_path / "backups/broken.zip").write_bytes(later.read_bytes()[:1000])

    done = await run("restore", older, "--data", data := tmp_path / "data")

    assert "Accounts erased again: 1." in done.stdout
    assert "later bans are lifted, and the passwords and tokens of that time work again" in done.stdout
    assert "broken.zip: it is damaged" in done.stderr
    with Site(data) as restored:
        async with Client(restored.url, zeynep["token"]) as client:
            with refused("no_session"):
                await client.me()
            with refused("wrong_password"):
                await client.sign_in("Zeynep", zeynep["password"])
        listed = erased_by(await backed_up(restored, tmp_path / "next.zip"))
    assert listed == erased_by(later) == {zeynep["id"], ACCOUNTS["Giden"]["id"], newcomer.id, visitor.id}


async def test_a_restore_reads_the_site_that_it_replaces_and_the_lists_of_earlier_releases(tmp_path):
    can, elif_, mehmet = (ACCOUNTS[name]["id"] for name in ("Can", "Elif", "Mehmet"))

    def having_erased(name):
        entry = "postgres/lobby/players.txt"
        before = f"{ACCOUNTS[name]['id']}\t{name}\t".encode()
        after = f"{ACCOUNTS[name]['id']}\t\t".encode()
        return lambda each, text: text.replace(before, after) if each == entry else text

    await unpack_data_folder(old := tmp_path / "data.old")
    async with servers_of(old) as servers:
        await query(servers["database_url"], f"UPDATE lobby.players SET name = '' WHERE id = '{can}'")
    shutil.rmtree(old / "nats")
    changed(STORED / "backup.zip", tmp_path / "later.zip", having_erased("Elif"))
    (tmp_path / "elsewhere").mkdir()
    unseen = changed(STORED / "backup.zip", tmp_path / "elsewhere/site.zip", having_erased("Mehmet"))

    said = await succeeds(
        "restore", shutil.copy(STORED / "backup.zip", tmp_path), "--data", tmp_path / "data"
    )

    assert "Accounts erased again: 2." in said
    assert "again: 1," in await succeeds("apply-erasures", unseen, "--data", tmp_path / "data")
    async with servers_of(tmp_path / "data") as servers:
        erased = "SELECT id FROM lobby.players WHERE name = '' AND password_hash IS NULL"
        found = {player for (player,) in await query(servers["database_url"], erased)}
    assert found == {can, elif_, mehmet, ACCOUNTS["Giden"]["id"]}


async def test_a_backup_lacks_nothing_of_an_earlier_releases_and_all_of_another_sites(site, tmp_path):
    file = await backed_up(site, tmp_path / "site.zip")

    with (STORED / "backup.zip").open("rb") as own, (release.STORED / "backup.zip").open("rb") as other:
        assert lost_since(own, file) == ""
        assert all(f"of its {kind}" in lost_since(other, file) for kind in ("tables", "results", "accounts"))


async def test_no_backup_check_or_restore_begins_without_room(site, tmp_path):
    with small_disk(tmp_path / "tiny", "100k") as tiny, small_disk(tmp_path / "small", "20m") as small:
        assert "the backup needs about" in await refusal("backup", tiny / "site.zip", "--data", site.data)
        assert "with its check, needs" in await refusal("nightly-backup", small, "--data", site.data)
        assert "the restore needs" in await refusal(
            "restore", STORED / "backup.zip", "--data", small / "data"
        )
        assert [*tiny.iterdir(), *small.iterdir()] == [small / ".lock"]

        watch = watching_room(small, "the backup", lambda _count: None)
        watch(1)
        (small / "filler").write_bytes(bytes(20_500_000))
        with pytest.raises(ClickException, match="the backup was stopped"):
            watch(1)


async def test_a_loss_of_history_is_noticed_behind_new_play_and_displaces_no_backup(site, tmp_path, guest):
    """It is the last test of this site, since it takes a table out of the log."""

    async def advice():
        lines = (await run("doctor", "--json", "--data", site.data)).stdout.splitlines()
        return {each["check"]: each["advice"] for each in map(json.loads, lines)}

    lost = EXPECTED["ended"]["tavla with a guest"]
    nightly = ("nightly-backup", folder := tmp_path / "nightly", "--keep", 1, "--data", site.data)
    await succeeds(*nightly)
    [fuller] = folder.glob("*.zip")
    by_hand = Path(shutil.copy(fuller, tmp_path / "site.zip"))
    async with site.bus() as bus:
        await purge(bus, {lost: 10**9})
    players = await guest(), await guest()
    async with match_between(*players, length=1) as seats:
        await play_out(seats)
    await rewards_of(players[0], seats[0].table.id)

    assert f"has lost history since {fuller}: 1 of its tables" in await refusal(*nightly)
    assert f"deleted no older one: 1 ended tables are gone, such as {lost}" in await refusal(*nightly)
    await succeeds("archive", "--forget", lost, "--data", site.data)
    assert "Deleted 2 older" in await succeeds(*nightly)
    assert "lacks 1 of its tables" in await refusal("backup", by_hand, "--data", site.data)

    assert (by_hand.read_bytes(), len(list(folder.glob("*.zip")))) == (fuller.read_bytes(), 2)
    assert (tmp_path / "site-less-history.zip").exists()
    assert ".hold" in (await advice())["history"]
    fuller.with_suffix(".hold").unlink()
    assert [(await advice())[check] for check in ("history", "parts")] == [None, None]
    (site.data / "archive").rename(tmp_path / "archive")
    assert "Put back the site's own archive" in (await advice())["parts"]


async def test_a_start_purges_again_what_a_crash_brought_back_to_a_site_of_release_2(tmp_path):
    await unpack_data_folder(data := tmp_path / "data")
    with ZipFile(STORED / "backup.zip") as old:
        subject, _, first_commit = old.read("streams/TABLES_0.txt").splitlines()[0].partition(b" ")
    table = json.loads(first_commit)["table"]
    assert table in ARCHIVED
    async with instance_at(data) as (_, bus):
        await bus.jetstream.publish(subject.decode(), first_commit)

    await succeeds("provision", "--data", data)

    async with instance_at(data) as (_, bus):
        assert table not in await tables_in(bus, 0)
