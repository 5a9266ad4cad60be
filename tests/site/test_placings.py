"""Placings come with an ended table's view, and with the commit that ends it."""

from kahvehane_tavla.rules import ResignMatch
from tests.support.playing import play_turn, wire


def commits(socket):
    return [frame for frame in socket.frames if frame["type"] == "commit"]


async def test_only_the_commit_that_ends_a_table_and_the_views_after_it_have_placings(site, players, seats):
    table = seats[0].table.id
    async with wire(site, table, players[0]) as socket:
        await play_turn(seats)
        await socket.order(ResignMatch())
        view = await players[0].request("GET", f"/api/tables/{table}")
        while not any(frame["version"] == view["version"] for frame in commits(socket)):
            await socket.next("commit")

    placings = [{"rank": 2, "verdict": "lost"}, {"rank": 1, "verdict": "won"}]
    [ending] = [frame for frame in socket.frames if "placings" in frame]
    assert "ended" in [event["type"] for event in ending["events"]]
    assert ending["placings"] == view["placings"] == placings
    assert await players[0].request("GET", f"/api/tables/{table}/placings") == {"placings": placings}
