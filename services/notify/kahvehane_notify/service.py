from kahvehane.config.lifetimes import PRUNE_EVERY
from kahvehane.contracts import inbox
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
        await service.serve(inbox.INBOX, inboxes.of)
        await service.serve(inbox.ALL_NOTICES, inboxes.all_of)
        await service.serve(inbox.MARK_READ, inboxes.mark_read)
        await service.serve(inbox.NOTIFICATION_SETTINGS, inboxes.wanted)
        await service.serve(inbox.SET_NOTIFICATION_SETTINGS, inboxes.want)
        await service.serve(inbox.FORGET, inboxes.forget)
        await service.serve(inbox.SUBSCRIPTIONS, subscriptions.of)
        await service.serve(inbox.SUBSCRIBE, subscriptions.subscribe)
        await service.serve(inbox.UNSUBSCRIBE, subscriptions.unsubscribe)
        await service.serve(inbox.UNSUBSCRIBE_ALL, subscriptions.unsubscribe_all)
        await service.serve(inbox.PUSH_KEY, sender.public_key)
        writer = NoticeWriter(database, bus)
        await service.consume(writer.follow)
        service.every(PRUNE_EVERY, writer.prune)
        service.keep_running(sender.keep_sending)
