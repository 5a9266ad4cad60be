from kahvehane.runtime.service import running
from kahvehane_gateway.app import listening, make_app
from kahvehane_gateway.sockets.rooms import Rooms


async def main() -> None:
    async with running("gateway") as service:
        playtime = await service.playtime()
        rooms = Rooms(service.bus, playtime)
        app = make_app(service.settings, service.bus, playtime, rooms)
        await service.use(listening(app, service.settings.host, service.settings.port))
        await service.answer_probes()
        service.keep_running(rooms.keep_telling_time)
