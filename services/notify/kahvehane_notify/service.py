from kahvehane.messages import notify as calls
from kahvehane.runtime.database import database_of
from kahvehane.runtime.lifetimes import PRUNE_EVERY
from kahvehane.runtime.outage import persistently
from kahvehane.runtime.service import running
from kahvehane_notify.courier import Courier, vapid_key
from kahvehane_notify.inbox import Inboxes
from kahvehane_notify.post import Post
from kahvehane_notify.subscriptions import Subscriptions


async def main() -> None:
    async with running("notify") as service:
        database, bus = await database_of(service), service.bus
        inboxes, subscriptions = (
            Inboxes(database, bus),
            Subscriptions(database, service.settings.push_services),
        )
        courier = Courier(database, bus, service.settings, await persistently(lambda: vapid_key(database)))
        await service.serve(calls.INBOX, inboxes.of)
        await service.serve(calls.ALL_NOTICES, inboxes.page_of)
        await service.serve(calls.MARK_READ, inboxes.mark_read)
        await service.serve(calls.WANTED, inboxes.wanted)
        await service.serve(calls.WANT, inboxes.want)
        await service.serve(calls.FORGET, inboxes.forget)
        await service.serve(calls.SUBSCRIPTIONS, subscriptions.of)
        await service.serve(calls.SUBSCRIBE, subscriptions.subscribe)
        await service.serve(calls.UNSUBSCRIBE, subscriptions.unsubscribe)
        await service.serve(calls.UNSUBSCRIBE_ALL, subscriptions.unsubscribe_all)
        await service.serve(calls.PUSH_KEY, courier.public_key)
        post = Post(database, bus)
        await service.consume(post.follow)
        service.every(PRUNE_EVERY, post.prune)
        service.keep_running(courier.keep_carrying)
