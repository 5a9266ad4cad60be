"""The folder that outside copies are sent from: it gives a backup's entries, and only what is new is read."""

import gzip
import io
import json
import sys
from contextlib import suppress
from itertools import count
from zipfile import ZipFile

import pytest
from click import ClickException

from kahvehane.log.playtime import wall_time
from kahvehane.log.streams import CHAT_STREAM, chat_subject
from kahvehane_archive.archiver import Archiver
from kahvehane_lobby.chat.log import purge_chat
from kahvehane_ops.archive_access import archive_of, unlocked_archive
from kahvehane_ops.backups.contents import save_site
from kahvehane_ops.backups.reading import opened
from kahvehane_ops.backups.saving import write_backup
from kahvehane_ops.instance import instance_at
from kahvehane_ops.offsite import mirror
from kahvehane_ops.offsite.fetching import write_zip
from kahvehane_ops.offsite.restic import Repository
from kahvehane_ops.offsite.settings import OffsiteSettings
from tests.support.folders import query
from tests.support.release_2 import unpack_data_folder
from tests.support.site import Site
from tests.support.waiting import eventually

MANY_GUESTS = """
    INSERT INTO lobby.players (id, name)
    SELECT 'guest' || n, 'Misafir ' || md5(n::text) FROM generate_series(1, 30000) AS n
"""


class Killed(BaseException):
    pass


@pytest.fixture(scope="module")
async def site(tmp_path_factory):
    """Its servers alone, so that nothing changes unless a test changes it."""
    await unpack_data_folder(data := tmp_path_factory.mktemp("mirrored") / "data")
    with Site(data, archive_every_seconds=0) as running:
        for consumer in ("projections", "notify", "clock", "lobby"):
            await eventually(lambda consumer=consumer: running.caught_up(consumer))
    async with instance_at(data) as instance:
        yield instance


def entries_of(output):
    """Rows come in any order."""
    with ZipFile(output) as file:
        entries = {name: file.read(name) for name in file.namelist()}
    manifest = json.loads(entries.pop("manifest.json")) | {"made_at": None}
    rows = {name: sorted(text.splitlines()) for name, text in entries.items() if name.startswith("postgres/")}
    return entries | rows | {"manifest": manifest}


async def backup_of(site):
    await write_backup(site, "id", output := io.BytesIO(), lambda _count: None)
    return entries_of(output)


async def update(folder, site, site_id="id"):
    """Returns the files that were written."""
    before = {file: file.stat().st_ino for file in folder.rglob("*")}
    writer = mirror.Mirror(folder, site_id)
    async with archive_of(site.settings) as archive:
        writer.finish(await save_site(writer, site, site_id, archive))
    files = filter(lambda file: file.is_file() and file.stat().st_ino != before.get(file), folder.rglob("*"))
    return {str(file.relative_to(folder)) for file in files} - {"contents.json"}


def restored_from(folder):
    write_zip(folder, output := io.BytesIO())
    return entries_of(output)


async def say(site, player, words):
    line = json.dumps({"at": wall_time(), "text": words}).encode()
    await site.bus.jetstream.publish(chat_subject("table", player), line)


async def test_a_run_writes_only_what_has_changed_and_gives_what_a_backup_holds(site, tmp_path):
    url = site.settings.database_url
    await query(url, MANY_GUESTS)
    first = await update(tmp_path, site)
    assert restored_from(tmp_path) == await backup_of(site)
    assert sum(name.startswith("postgres/lobby/players/") for name in first) > 4
    assert await update(tmp_path, site) == set()

    await say(site, "ayse", "Merhaba")
    await query(url, "DELETE FROM lobby.players WHERE id = 'guest15000'")
    written = await update(tmp_path, site)

    folders = sorted(name.rpartition("/")[0] for name in written)
    assert folders == ["postgres/lobby/players", "streams/CHAT", "streams/CHAT"]
    await query(url, "UPDATE lobby.players SET name = 'Hüseyin' WHERE id = 'guest7'")
    await update(tmp_path, site)
    assert restored_from(tmp_path) == await backup_of(site)
    await query(url, "DELETE FROM lobby.players WHERE id LIKE 'guest%'")


async def test_what_has_been_purged_is_not_restored_and_a_day_later_is_not_sent(site, tmp_path, monkeypatch):
    await say(site, "erased", "Benim adresim")
    await say(site, "ayse", "Hoş geldin")
    await update(tmp_path, site)
    before = restored_from(tmp_path)

    await purge_chat(site.bus, "erased")
    async with unlocked_archive(site.settings, to_change=True) as archive:
        await Archiver(site.bus, archive, sys.maxsize).run()
    written = await update(tmp_path, site)

    after = restored_from(tmp_path)
    assert after == await backup_of(site)
    shards = ("streams/TABLES_0.txt", "streams/TABLES_1.txt")
    assert sum(len(after[name]) - len(before[name]) for name in shards) < 0
    assert {name for name in written if name.startswith("archive/")} == after.keys() - before.keys() != set()
    monkeypatch.setattr(mirror, "wall_time", lambda: wall_time() + 25 * 3600 * 1000)
    await update(tmp_path, site)
    assert not any(b"adresim" in gzip.decompress(file.read_bytes()) for file in tmp_path.rglob("*.gz"))
    assert restored_from(tmp_path) == after


async def test_a_damaged_file_is_never_restored_and_the_next_run_replaces_it(site, tmp_path):
    await update(tmp_path, site)
    whole = restored_from(tmp_path)
    cut, gone = sorted(tmp_path.glob("archive/**/*.xz"))[:2]

    cut.write_bytes(cut.read_bytes()[:-1])
    write_zip(tmp_path, output := io.BytesIO())
    with pytest.raises(ClickException, match=f"is damaged, in {cut.relative_to(tmp_path)}"):
        opened(output, "the copy")
    gone.unlink()
    with pytest.raises(ClickException, match=r"it has \d+ of \d+ archive files"):
        restored_from(tmp_path)

    assert await update(tmp_path, site) == {str(each.relative_to(tmp_path)) for each in (cut, gone)}
    assert restored_from(tmp_path) == whole


async def test_a_copy_that_lost_a_file_while_it_was_sent_is_not_kept(tmp_path):
    (tmp_path / "key").write_text("ab" * 32)
    (tmp_path / "mirror").mkdir()
    (tmp_path / "mirror/the only one left").write_text("text")
    settings = OffsiteSettings(backup_url=str(tmp_path / "store"), backup_key_file=str(tmp_path / "key"))
    repository = Repository(settings, tmp_path)
    await repository.create()

    with pytest.raises(ClickException, match="deleted during the run"):
        await repository.send(tmp_path / "mirror", 2, "site", [])

    assert await repository.copies() == []


async def test_a_stream_that_gave_its_sequences_to_other_messages_is_read_again(site, tmp_path):
    await say(site, "ayse", "Bu kaybolacak")
    await update(tmp_path, site)
    jetstream = site.bus.jetstream
    lost = await jetstream.stream_info(CHAT_STREAM)

    await jetstream.delete_stream(CHAT_STREAM)
    await jetstream.add_stream(lost.config)
    for n in range(lost.state.last_seq + 1):
        await say(site, "ayse", f"Yeni {n}")
    await update(tmp_path, site)

    assert restored_from(tmp_path) == await backup_of(site)


async def test_a_run_that_ends_at_any_write_leaves_a_folder_that_the_next_puts_right(
    site, tmp_path, monkeypatch
):
    await update(tmp_path, site)
    write = mirror.write_private

    for fatal in count(1):
        await say(site, f"player{fatal}", "Selam")
        await query(
            site.settings.database_url, f"INSERT INTO lobby.players (id, name) VALUES ('p{fatal}', 'P')"
        )
        writes = count(1)

        def write_or_die(file, data, writes=writes, fatal=fatal):
            if next(writes) == fatal:
                file.with_name(f"{file.name}.new").write_bytes(data[:3])
                raise Killed
            write(file, data)

        with monkeypatch.context() as patch, suppress(Killed):
            patch.setattr(mirror, "write_private", write_or_die)
            await update(tmp_path, site)
            break
        await update(tmp_path, site)
        assert restored_from(tmp_path) == await backup_of(site)
        assert list(tmp_path.rglob("*.new")) == []

    assert fatal == 5  # after two parts, the list of subjects and the contents
