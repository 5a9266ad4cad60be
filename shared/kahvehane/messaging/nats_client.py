"""nats-py's client, with a shortcut for the path of a move. It uses the library's private parts."""

from collections.abc import Callable
from typing import Any

import structlog
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

Listener = Callable[[Msg], None]

log = structlog.get_logger()


class NatsClient(Client):
    """Adds `listen`."""

    def __init__(self) -> None:
        super().__init__()
        self._listeners: dict[int, Listener] = {}
        """By the id of their subscription."""
        self.subscriptions_made = 0

    async def subscribe(self, *arguments: Any, **options: Any) -> Subscription:
        subscription = await super().subscribe(*arguments, **options)
        self.subscriptions_made += 1
        return subscription

    async def listen(self, subject: str, listener: Listener, queue: str = "") -> Subscription:
        """Subscribe with a plain function, which gets each message, without its headers, as it is read.

        `subscribe` passes each message through a queue to a task, which costs more than most callbacks do.
        """
        subscription = await self.subscribe(subject, queue)
        subscription._message_iterator = None  # unused, and its cycle would wait for a full collection
        while subscription.pending_msgs:  # these came before `subscribe` returned
            listener(subscription._pending_queue.get_nowait())
            subscription._pending_queue.task_done()
        self._listeners[subscription._id] = listener
        return subscription

    async def _process_msg(self, sid: int, subject: bytes, reply: bytes, data: bytes, headers: bytes) -> None:
        if listener := self._listeners.get(sid):
            try:
                listener(Msg(self, subject.decode(), reply.decode(), data))
            except Exception:  # or it would end the loop that reads the connection
                log.exception("a listener failed", subject=repr(subject))
        else:
            await super()._process_msg(sid, subject, reply, data, headers)

    def _remove_sub(self, sid: int, max_msgs: int = 0) -> None:
        self._listeners.pop(sid, None)
        super()._remove_sub(sid, max_msgs)
