"""The least that must work. `make quick` runs it."""

from kahvehane_audit import verify
from tests.support.okey import play_plainly, seated
from tests.support.people import rewards_of
from tests.support.playing import match_between, play_out


async def test_a_tavla_match_is_played_rated_and_verified(members):
    async with match_between(*members, length=1) as seats:
        await play_out(seats)
    table = seats[0].table.id

    assert verify(await members[0].record(table)).fault is None
    assert sorted(share.change for share in (await rewards_of(members[0], table)).shares) == [-20, 20]


async def test_an_okey_hand_is_played_against_the_computer_and_verified(guest):
    ayse = await guest("Ayşe")
    table = await ayse.host("okey", against="easy")
    async with seated([ayse], table) as [seat]:
        await play_plainly(seat)
        await seat.until(lambda: seat.table.seed)

    assert seat.table.outcome.reason == "played"
    assert verify(await ayse.record(table)).fault is None
