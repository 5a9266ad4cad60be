"""The evidence that two accounts share an address holds only if every lobby hashes under one key."""

import os

import pytest

from kahvehane.config.settings import Settings, read
from kahvehane_lobby.accounts.addresses import Addresses
from kahvehane_ops.local_servers.ports import free_port
from tests.support.moderation import registered_from
from tests.support.site import kahvehane


@pytest.mark.parametrize("key", ["unset", "an empty file"])
def test_without_a_key_the_lobby_refuses_before_it_waits_for_any_server(tmp_path, key):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("KAHVEHANE_")}
    environment["KAHVEHANE_NATS_URL"] = f"nats://127.0.0.1:{free_port()}"
    if key == "an empty file":
        (tmp_path / "key").touch()
        environment["KAHVEHANE_ADDRESS_KEY_FILE"] = str(tmp_path / "key")

    done = kahvehane("serve", "lobby", env=environment, text=True)

    [line] = done.stderr.splitlines()
    assert (done.returncode, "KAHVEHANE_ADDRESS_KEY is not set" in line) == (1, True)


async def test_up_hashes_under_the_key_that_stays_in_its_data_folder(site):
    player = await registered_from(site, "198.51.100.201")
    settings = read(Settings, {"KAHVEHANE_ADDRESS_KEY_FILE": str(site.data / "secrets/address-key")})

    async with site.schema("lobby") as store:
        stored = await store.rows("SELECT hash FROM addresses WHERE player = %s", player.id)

    assert stored == [(Addresses(store, settings).hashed("198.51.100.201"),)]
