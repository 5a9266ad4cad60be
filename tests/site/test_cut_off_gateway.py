"""A gateway that has lost NATS, while the others have not."""

import asyncio
from contextlib import suppress
from urllib.parse import urlsplit

import aiohttp

from kahvehane_ops.local_servers.ports import free_port


async def test_it_sends_its_players_away_and_takes_no_new_ones(site, seats):
    nats = urlsplit(site.addresses["nats_url"])
    lines = []

    async def carry(reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(65_536):
                writer.write(data)

    async def relay(reader, writer):
        their_reader, their_writer = await asyncio.open_connection(nats.hostname, nats.port)
        lines.extend((writer, their_writer))
        await asyncio.gather(carry(reader, their_writer), carry(their_reader, writer))

    proxy = await asyncio.start_server(relay, "127.0.0.1", relayed := free_port())
    port = free_port()
    address = f"http://127.0.0.1:{port}/api/tables/{seats[0].table.id}/socket"
    async with (
        site.replica("gateway", port=port, nats_url=nats.geturl().replace(f":{nats.port}", f":{relayed}")),
        aiohttp.ClientSession() as http,
        http.ws_connect(address) as socket,
    ):
        proxy.close()
        for line in lines:
            line.close()

        async for _frame in socket:
            pass

        assert socket.close_code == aiohttp.WSCloseCode.SERVICE_RESTART
        assert (await http.get(address)).status == 503
    assert await site.is_ready()
