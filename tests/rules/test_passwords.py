from kahvehane.config.settings import Settings
from kahvehane_lobby.accounts.passwords import Passwords


async def test_a_hash_costs_64_megabytes_by_default_and_still_matches_under_another_setting():
    hashed = await Passwords(Settings().password_megabytes).hash_of("çay ve şeker")

    assert hashed.startswith("$argon2id$v=19$m=65536,t=3,")
    assert await Passwords(1).matches(hashed, "çay ve şeker")
    assert not await Passwords(1).matches(hashed, "çay ve seker")
