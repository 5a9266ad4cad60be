import secrets

import pytest

from kahvehane.runtime.database import database, migrations_of
from kahvehane_lobby.accounts.names import skeleton_of
from kahvehane_lobby.accounts.players import PlayerDirectory
from tests.support.people import PASSWORD, SUFFIXES
from tests.support.pure_table import refused


@pytest.mark.parametrize(
    ("honest", "forged", "code"),
    [
        ("Ayşe", "Ay\u0219e", "name_taken"),
        ("Doğan", "Do\u01e7an", "name_taken"),
        ("Çetin", "\u04aaetin", "name_confusable"),
        ("Özge", "\u04e6zge", "name_confusable"),
    ],
)
async def test_a_look_alike_of_a_registered_name_is_refused(guest, honest, forged, code):
    n = next(SUFFIXES)
    await (await guest()).register(f"{honest} {n}", PASSWORD)

    with refused(code):
        await (await guest()).register(f"{forged} {n}", PASSWORD)
    with refused(code):
        await guest(f"{forged} {n}")


async def test_the_migration_renews_each_skeleton_that_has_changed(site):
    as_stored = {"Ay\u0219e": "ay\u0219e", "Arnavut": "arnavut", "Ayşe": "ayşe", "Ali|": "aii|"}
    taken_away = "Ήλιος \u0218ükrü"
    migrations = migrations_of("lobby")
    earlier = {name: script for name, script in migrations.items() if name < "008"}
    place = site.addresses["database_url"], f"test_{secrets.token_hex(4)}"
    async with database(*place, earlier) as store:
        account = "INSERT INTO players (id, name, skeleton, password_hash, registered_at) "
        account += "VALUES (%s, %s, %s, 'hash', 1)"
        await store.write((account, [(name, name, skeleton) for name, skeleton in as_stored.items()]))
        await store.rows("UPDATE players SET former_skeletons = '{ήλioς \u0219ükrü}' WHERE id = 'Ayşe'")
        act = "INSERT INTO acts (request, at, player, measure, reason, old_name, finished)"
        await store.rows(f"{act} VALUES ('a', 0, 'Ayşe', 'rename', '', %s, true)", taken_away)

    async with database(*place, migrations) as store:
        for _ in range(2):  # it runs at every start
            await PlayerDirectory(store).restore_name_keys()
        rows = await store.rows("SELECT name, skeleton, former_skeletons FROM players")

    assert {name: skeleton for name, skeleton, _ in rows} == {name: skeleton_of(name) for name in as_stored}
    assert [former for *_, former in rows if former] == [[skeleton_of(taken_away)]]
