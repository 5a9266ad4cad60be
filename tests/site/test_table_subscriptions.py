from kahvehane.table.ids import TableId
from kahvehane_gateway.sockets import subscriptions
from kahvehane_gateway.sockets.sender import SocketSender
from tests.support.playing import play_turn


async def test_a_quiet_subscription_finds_out_about_a_commit_that_never_reached_it(
    site, players, seats, monkeypatch
):
    monkeypatch.setattr(subscriptions, "QUIET_FOR", 0)
    table, sender = seats[0].table.id, SocketSender(None, None)
    await sender.show(lambda: players[0].view(table))
    async with site.bus() as bus:
        tables = subscriptions.TableSubscriptions(bus)
        async with tables.subscribed(TableId.parse(table), sender):
            await tables.check_quiet_tables()
        assert not sender.wants_view.is_set()
        await play_turn(seats)  # while it is not listening

        async with tables.subscribed(TableId.parse(table), sender):
            await tables.check_quiet_tables()

    assert sender.wants_view.is_set()
