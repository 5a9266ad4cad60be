from kahvehane.config.lifetimes import PRUNE_EVERY
from kahvehane.messaging.outage import retry_on_outage
from kahvehane.runtime.database import database_of
from kahvehane.runtime.service import running
from kahvehane_notify.inbox import Inboxes
from kahvehane_notify.notice_writer import NoticeWriter
from kahvehane_notify.push_sender import PushSender, vapid_key
from kahvehane_notify.subscriptions import Subscriptions


async def main() -> None:
    async with running("notify") as service:
        database = await database_of(service)
        bus = service.bus
        inboxes = Inboxes(database, bus)
        subscriptions = Subscriptions(database, service.settings.push_services)
        sender = PushSender(
            database, bus, service.settings, await retry_on_outage(lambda: vapid_key(database))
        )
        writer = NoticeWriter(database, bus)
        await service.serve_all(writer, inboxes, subscriptions, sender)
        await service.consume(writer.follow)
        service.every(PRUNE_EVERY, writer.prune)
        service.keep_running(sender.keep_sending)
