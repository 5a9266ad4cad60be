"""`backup` and `restore` as deploy/ runs them: through pipes, with the servers and keys named by settings."""

import asyncio
import os
import subprocess
from pathlib import Path

from kahvehane.client import Client
from kahvehane_audit import verify
from kahvehane_ops.instance import instance_at
from kahvehane_tavla.rules import TAVLA
from tests.support.playing import play_out
from tests.support.site import Site, kahvehane

DEPLOY = Path(__file__).parents[2] / "deploy"


def key_settings(folder):
    return {"dice_key_file": folder / "dice-keys", "signing_key_file": folder / "signing-keys"}


async def test_a_piped_backup_is_restored_beside_keys_that_exist_and_writes_no_file(
    site, players, seats, tmp_path
):
    table = seats[0].table.id
    saved = await asyncio.to_thread(kahvehane, "backup", "-", "--data", site.data)
    (backup := tmp_path / "site.zip").write_bytes(saved.stdout)
    subprocess.run([DEPLOY / "make-secrets", secrets := tmp_path / "secrets"], check=True)
    (container := tmp_path / "container").mkdir()

    async with instance_at(data := tmp_path / "data", new=1) as (servers, _):
        settings = {
            "nats_url": servers.nats_url,
            "database_url": servers.database_url,
            "archive_url": data / "archive",
            **key_settings(secrets),
        }
        environment = os.environ | {
            f"KAHVEHANE_{name.upper()}": str(value) for name, value in settings.items()
        }

        async def restore(content):
            return await asyncio.to_thread(
                kahvehane, "restore", "-", input=content, env=environment, cwd=container
            )

        assert b"standard input is not a whole" in (await restore(saved.stdout[:-100])).stderr
        assert b"lacks keys of the backup; deploy/adopt-keys" in (await restore(saved.stdout)).stderr
        subprocess.run([DEPLOY / "adopt-keys", backup, secrets], check=True)
        adopted = {file: file.read_bytes() for file in secrets.rglob("*") if file.is_file()}

        done = await restore(saved.stdout)

    assert (done.returncode, done.stderr, list(container.iterdir())) == (0, b"", [])
    assert {file: file.read_bytes() for file in secrets.rglob("*") if file.is_file()} == adopted
    with Site(data, tavla_rest_seconds=0.1, **key_settings(secrets)) as restored:
        async with (
            Client(restored.url, players[0].token) as ayse,
            Client(restored.url, players[1].token) as mehmet,
            ayse.connect(table, TAVLA) as white,
            mehmet.connect(table, TAVLA) as black,
        ):
            await play_out([white, black])
            keys = (await players[0].request("GET", "/api/keys"))["keys"]
            assert verify(await ayse.record(table), keys).fault is None
