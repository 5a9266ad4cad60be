"""Outside copies on a real S3 server: sent by `up`, and restored after the machine is lost."""

import json
import os
import shutil
from datetime import UTC, datetime
from io import BytesIO
from zipfile import ZipFile

import pytest

from kahvehane.client import Client
from kahvehane_ops.offsite.status import read_status
from tests.support.folders import refusal, run, succeeds
from tests.support.people import PASSWORD
from tests.support.playing import match_between, play_out
from tests.support.release_2 import EXPECTED, records, unpack_data_folder
from tests.support.s3 import BUCKET, s3_server, takes_files
from tests.support.site import Site, kahvehane
from tests.support.waiting import eventually

URL = f"s3://{BUCKET}/copies"


@pytest.fixture(scope="module")
async def store(tmp_path_factory):
    """The settings that lead to it."""
    folder = tmp_path_factory.mktemp("store")
    (folder / "key").write_text(os.urandom(32).hex())
    with s3_server(folder) as variables:
        settings = {
            f"backup_{name.lower()}": value for name, value in variables.items() if "HTTP" not in name
        }
        yield settings | {"backup_url": URL, "backup_key_file": folder / "key"}, variables


async def doctors_finding(site):
    done = await run("doctor", "--json", "--data", site.data)
    return next(each for each in map(json.loads, done.stdout.splitlines()) if each["check"] == "offsite")


async def test_a_lost_site_comes_back_from_a_chosen_copy_and_the_erased_stay_erased(store, tmp_path):
    settings, variables = store
    await unpack_data_folder(lost := tmp_path / "lost")
    await eventually(lambda: takes_files(variables), 90)
    with Site(lost, archive_every_seconds=0, **settings) as site:
        async with Client(site.url) as leaving, Client(site.url) as staying:
            await leaving.enter("Giden")
            await leaving.register("Giden", PASSWORD)
            await staying.enter("Kalan")
            async with match_between(leaving, staying, length=1) as seats:
                await play_out(seats)
            table = seats[0].table.id
            await eventually(lambda: read_status(lost / "offsite", URL).checked_at, 90)
            assert (await doctors_finding(site))["advice"] is None
            assert await site.metric("offsite", "kahvehane_offsite_backup_ok") == 1
            played = await staying.record(table)
            await succeeds("offsite-backup", "--data", lost)
            chosen = datetime.now(UTC)

            await leaving.request("POST", "/api/me/erasure", {"password": PASSWORD})
            async with Client(site.url) as late:
                await late.enter("Geç")
            await succeeds("offsite-backup", "--data", lost)
    dice_keys = (lost / "secrets/dice-keys").read_bytes()
    shutil.rmtree(lost)

    source = ["--from", URL, "--key-file", settings["backup_key_file"]]
    keys = kahvehane("saved-keys", *source, env=os.environ | variables)
    done = kahvehane(
        "restore",
        *source,
        "--at",
        chosen.isoformat(),
        "--data",
        tmp_path / "new",
        env=os.environ | variables,
        text=True,
    )

    assert "Accounts erased again: 1." in done.stdout, done.stderr
    assert ZipFile(BytesIO(keys.stdout)).read("keys/dice-keys") == dice_keys
    with Site(tmp_path / "new", archive_every_seconds=0, **settings) as restored:
        async with Client(restored.url, staying.token) as client:
            assert await client.record(table) == played
        async with Client(restored.url, EXPECTED["accounts"]["Ayşe"]["token"]) as ayse:
            for each in {*EXPECTED["archived"].values()} & records().keys():
                assert await ayse.record(each) == records()[each]
        async with restored.schema("lobby") as lobby:
            assert await lobby.column("SELECT name FROM players WHERE name IN ('Giden', 'Kalan', 'Geç')") == [
                "Kalan"
            ]
        assert "may still run" in await eventually(
            lambda: read_status(restored.data / "offsite", URL).failure
        )
        assert read_status(restored.data / "offsite", URL).sent_at is None
        await succeeds("offsite-backup", "--force", "--data", restored.data)
        assert read_status(restored.data / "offsite", URL).sent_at


async def test_a_folder_holds_no_plain_text_and_takes_no_other_sites_copy_or_key(site, member, tmp_path):
    player = await member("Açık Metin")
    for name in ("key", "other key"):
        (tmp_path / name).write_text(os.urandom(32).hex())
    settings = {"backup_url": tmp_path / "store", "backup_key_file": tmp_path / "key"}
    send = ["offsite-backup", "--data", site.data, "--folder", tmp_path / "work"]
    await succeeds(*send, **settings)

    stored = b"".join(file.read_bytes() for file in (tmp_path / "store").rglob("*") if file.is_file())
    for secret in (
        player.name,
        player.id,
        (site.data / "secrets/dice-keys").read_text().strip(),
        "dice-keys",
    ):
        assert secret.encode() not in stored
    restore = ["restore", "--data", tmp_path / "data", "--key-file", tmp_path / "other key", "--from"]
    assert "does not open the store" in await refusal(*restore, tmp_path / "store")
    assert "found no copies at" in await refusal(*restore, tmp_path / "elsewhere")
    assert not (tmp_path / "data").exists()
    with Site(tmp_path / "fresh", **settings) as fresh:
        failure = await eventually(
            lambda: read_status(fresh.data / "offsite", str(tmp_path / "store")).failure
        )
        assert "holds another site's copies" in failure
        assert await fresh.metric("offsite", "kahvehane_offsite_backup_ok") == 0
    (tmp_path / "store").rename(tmp_path / "unmounted")
    assert "check that the store is mounted" in await refusal(*send, **settings)
    assert not (tmp_path / "store").exists()


def test_force_is_refused_with_repeat_which_would_not_heed_it(tmp_path):
    done = kahvehane("offsite-backup", "--repeat", "--force", "--data", tmp_path, text=True)

    assert "does not go with --repeat" in done.stderr
