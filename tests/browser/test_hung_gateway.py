"""A gateway that is frozen, while another goes on answering."""

import asyncio
import os
import signal
from contextlib import asynccontextmanager, suppress
from types import SimpleNamespace
from urllib.parse import urlsplit

from playwright.async_api import expect

from kahvehane.client import Client
from kahvehane.contracts.health import PROBE
from kahvehane.log.playtime import REACH, PlayTime
from kahvehane.table.ids import TableId
from kahvehane_tavla.rules import TAVLA
from tests.support.site import children_of
from tests.support.waiting import eventually

PROBE_UNDER_WAY = 1000


@asynccontextmanager
async def balancer(port):
    """Each new connection goes to the `port` of the moment, and stays there, as with a shared port."""
    state = SimpleNamespace(port=port, on_socket=lambda _request: None)
    lines = []

    async def carry(reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(65_536):
                if b"/socket" in data and b"upgrade: websocket" in data.lower():
                    state.on_socket(data)
                writer.write(data)
        writer.close()

    async def relay(reader, writer):
        their_reader, their_writer = await asyncio.open_connection("127.0.0.1", state.port)
        lines.extend((writer, their_writer))
        await asyncio.gather(carry(reader, their_writer), carry(their_reader, writer))

    server = await asyncio.start_server(relay, "127.0.0.1", 0)
    state.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    try:
        yield state
    finally:
        server.close()
        for line in lines:
            line.close()


async def test_its_players_clocks_wait_until_a_browser_and_a_program_have_reached_another(
    site, players, person
):
    table = await players[0].host("tavla")
    clock = TableId.parse(table).clock
    others = children_of(os.getpid())
    async with (
        site.second_gateway() as second,
        balancer(urlsplit(second).port) as entrance,
        Client(entrance.url, players[1].token) as program,
        site.bus() as bus,
    ):
        [gateway] = {*children_of(os.getpid())} - {*others}
        playtime = await PlayTime.follow(bus)
        white = await person(f"/t/{table}", client=players[0], url=entrance.url)
        await program.join(table)
        async with program.connect(table, TAVLA) as black:
            await expect(white["body"]).to_have_attribute("data-phase", "playing")
            probes = []
            await bus.connection.listen(PROBE.subject, probes.append)
            await eventually(lambda: len(probes) >= 2)  # so that the gateway has named both players
            back_at = {}
            entrance.on_socket = lambda request: back_at.setdefault(
                "program" if b"Bearer" in request else "browser", playtime.now(clock).time
            )
            entrance.port = site.port

            os.kill(int(gateway), signal.SIGSTOP)
            try:
                frozen_at = playtime.now(clock).time
                await eventually(lambda: not playtime.runs(clock))
                assert await site.is_ready()
                await eventually(lambda: len(back_at) == 2, seconds=60)
                await eventually(lambda: playtime.runs(clock))
            finally:
                os.kill(int(gateway), signal.SIGCONT)

            lost = {who: time - frozen_at for who, time in back_at.items()}
            assert max(lost.values()) <= REACH + PROBE_UNDER_WAY, lost
            await expect(white["#link"]).to_have_attribute("data-state", "online")
            assert black.table.turn
        await white.page.close()
