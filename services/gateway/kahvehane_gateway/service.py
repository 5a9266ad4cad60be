from kahvehane.runtime.memory import keep_collecting
from kahvehane.runtime.service import running
from kahvehane_gateway.app import listening, make_app
from kahvehane_gateway.limits.sockets import SocketCounts
from kahvehane_gateway.sockets.chimes import Chimes
from kahvehane_gateway.sockets.doorman import Doorman
from kahvehane_gateway.sockets.entrance import TableSockets
from kahvehane_gateway.sockets.rooms import Rooms
from kahvehane_gateway.visit import House


async def main() -> None:
    async with running("gateway") as service:
        playtime = await service.playtime()
        rooms, chimes = Rooms(service.bus), Chimes(playtime)
        await rooms.watch_elections()
        doorman = await Doorman.on_duty(service)
        house = House(service.settings, service.bus, playtime, SocketCounts(service.settings))
        app = make_app(house, TableSockets(rooms, chimes, doorman), doorman)
        await service.use(listening(app, service.settings))
        await service.answer_probes()
        service.keep_running(chimes.keep_ringing)
        service.keep_running(keep_collecting)
        service.every(1, rooms.check_quiet_rooms)
