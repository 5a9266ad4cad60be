import asyncio
import subprocess
from pathlib import Path

import pytest

from kahvehane.log.streams import CHAT_STREAM, write_after
from kahvehane_audit import verify
from kahvehane_tavla.rules import ResignMatch
from tests.support.playing import a_play, by_turn, play_turn, wire
from tests.support.site import Site
from tests.support.waiting import eventually

_SMALL_DISK = 'mount -t tmpfs -o size=32m tmpfs "$0" && echo mounted && exec cat'


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """NATS's folder is a small disk, in a mount namespace that lasts as long as its one process."""
    disk, data = tmp_path_factory.mktemp("disk"), tmp_path_factory.mktemp("cramped") / "data"
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", _SMALL_DISK, disk]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline() == b"mounted\n", "this test needs user namespaces"
        data.mkdir()
        (data / "nats").symlink_to(Path(f"/proc/{holder.pid}/root{disk}"))
        (data / "nats/filler").write_bytes(bytes(29 << 20))  # the disk is well used as the site starts
        with Site(data) as site:
            (data / "nats/filler").unlink()
            yield site


async def test_all_the_room_on_the_disk_can_be_used(site, seats):
    async with site.bus() as bus:
        for n in range(12):
            await write_after(bus, f"chat.ballast.{n}", 0, bytes(500_000))

        await play_turn(seats)

        assert (await bus.jetstream.account_info()).storage > 6_000_000
        await bus.jetstream.purge_stream(CHAT_STREAM)


async def test_a_full_disk_refuses_moves_and_stops_the_clocks_and_play_goes_on_when_there_is_room(
    site, players, seats
):
    await play_turn(seats)
    filler = site.data / "nats/filler"
    with pytest.raises(OSError, match="No space left"):
        filler.write_bytes(bytes(40 << 20))

    async with (
        wire(site, seats[0].table.id, players[0]) as white,
        wire(site, seats[0].table.id, players[1]) as black,
    ):
        acknowledged = 1
        while (
            answer := await (white, black)[(mover := by_turn(seats)[0]).seat].order(
                a_play(mover), f"k{acknowledged}"
            )
        )["type"] == "accepted":
            acknowledged += 1  # the last page of the file had room
            for seat in seats:
                await seat.until(lambda seat=seat, answer=answer: seat.version >= answer["version"])
    assert answer["code"] == "unavailable"  # NATS does not answer a write that fails
    trying = asyncio.create_task(play_turn(seats))
    await seats[0].until(lambda: not seats[0].time.running)

    filler.unlink()

    await trying
    await eventually(site.is_ready)
    await play_turn(seats)
    await seats[0].send(ResignMatch())
    table = seats[0].table.id
    assert len(await site.events(table, "played")) == acknowledged + 2
    keys = (await players[0].request("GET", "/api/keys"))["keys"]
    assert verify(await players[0].record(table), keys).fault is None
