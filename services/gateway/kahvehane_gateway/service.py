from kahvehane.runtime.service import running
from kahvehane_gateway.app import listening, make_app
from kahvehane_gateway.http.branding import branding
from kahvehane_gateway.http.context import AppContext
from kahvehane_gateway.limits.sockets import SocketCounts
from kahvehane_gateway.sockets.affinity import RefereeAffinity
from kahvehane_gateway.sockets.attendance import AttendanceReporter
from kahvehane_gateway.sockets.figures import REPORT_FIGURES_EVERY, MinuteFigures
from kahvehane_gateway.sockets.presence import REPORT_EVERY, Presence
from kahvehane_gateway.sockets.recorder import SocketRecorder
from kahvehane_gateway.sockets.registry import SocketRegistry
from kahvehane_gateway.sockets.spectators import REPORT_SPECTATORS_EVERY, SpectatorDirectory
from kahvehane_gateway.sockets.subscriptions import TableSubscriptions
from kahvehane_gateway.sockets.table_sockets import TableSockets
from kahvehane_gateway.sockets.time_broadcast import TimeBroadcaster


async def main() -> None:
    branding()  # so that a bad file stops the start, and not a page
    async with running("gateway") as service:
        playtime = await service.playtime()
        subscriptions = TableSubscriptions(service.bus)
        times = TimeBroadcaster(playtime)
        await subscriptions.watch_elections()
        await subscriptions.watch_players()
        registry = await SocketRegistry.start(service)
        presence = await Presence.follow(service.bus)
        spectators = await SpectatorDirectory.follow(service.bus)
        counts = SocketCounts(service.settings)
        affinity = await RefereeAffinity.follow(service.bus)
        figures = MinuteFigures(service, playtime, presence)
        app_context = AppContext(
            service.settings, service.bus, playtime, counts, presence, spectators, affinity, figures
        )
        recorder = SocketRecorder(service.bus)
        attendance = AttendanceReporter(service)
        tables = TableSockets(subscriptions, times, registry, recorder, attendance)
        app = make_app(app_context, tables, registry)
        await service.use(listening(app, service.settings))
        await service.use(attendance.answering())

        async def report_presence() -> None:
            registered = await registry.whereabouts()
            await presence.report(registered, guests=list(registry.players().difference(registered)))

        service.keep_running(times.keep_broadcasting)
        service.every(1, subscriptions.check_quiet_tables)
        service.every(REPORT_EVERY, report_presence)
        service.every(1, presence.update)
        service.every(REPORT_SPECTATORS_EVERY, spectators.report)
        service.every(1, spectators.expire)
        service.every(1, registry.close_if_cut_off)
        service.every(1, recorder.report)
        service.every(REPORT_EVERY, figures.count_players)
        service.every(REPORT_FIGURES_EVERY, figures.report)
