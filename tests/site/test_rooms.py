from kahvehane.ids import TableId
from kahvehane_gateway.sockets import rooms
from kahvehane_gateway.sockets.listener import Listener
from tests.support.playing import play_turn


async def test_a_quiet_room_finds_out_about_a_commit_that_never_reached_it(site, players, seats, monkeypatch):
    monkeypatch.setattr(rooms, "QUIET_FOR", 0)
    table, listener = seats[0].table.id, Listener(None, None)
    await listener.show(lambda: players[0].view(table))
    async with site.bus() as bus:
        house = rooms.Rooms(bus)
        async with house.entered(TableId.parse(table), listener):
            await house.check_quiet_rooms()
        assert not listener.wants_view.is_set()
        await play_turn(seats)  # while it is not listening

        async with house.entered(TableId.parse(table), listener):
            await house.check_quiet_rooms()

    assert listener.wants_view.is_set()
