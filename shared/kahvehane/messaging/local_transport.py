"""Calls between services of one process, which skip NATS.

Only the first copy of a request and its reply go this way, and only if NATS would have allowed them.
Everything else goes through NATS, so another replica still answers when the local one does not.
"""

from collections.abc import Callable
from contextvars import Context, copy_context
from functools import lru_cache
from typing import Literal, NamedTuple

from nats.aio.msg import Msg

from kahvehane.messaging.nats_client import Listener

Permission = Callable[[str, Literal["publish", "subscribe"], str], bool]
"""Whether a service may publish, or subscribe, to a subject."""


class _Route(NamedTuple):
    service: str
    listener: Listener
    context: Context


class LocalTransport:
    """The subjects that this process's services answer, and the inboxes in which they take replies."""

    def __init__(self, is_allowed: Permission) -> None:
        self._is_allowed = lru_cache(1024)(is_allowed)
        self._calls: dict[str, _Route] = {}
        self._inboxes: dict[str, _Route] = {}

    def add_call(self, service: str, subject: str, listener: Listener) -> None:
        if self._is_allowed(service, "subscribe", subject):
            self._calls[subject] = _Route(service, listener, copy_context())

    def add_inbox(self, service: str, inbox: str, listener: Listener) -> None:
        self._inboxes[inbox] = _Route(service, listener, copy_context())

    def remove_calls(self, service: str) -> None:
        self._calls = {subject: route for subject, route in self._calls.items() if route.service != service}

    def remove_inbox(self, inbox: str) -> None:
        self._inboxes.pop(inbox, None)

    def deliver_request(self, sender: str, message: Msg) -> bool:
        """Returns whether a service of this process got it."""
        route = self._calls.get(message.subject)
        if not route or not self._is_allowed(sender, "publish", message.subject):
            return False
        route.context.run(route.listener, message)
        return True

    def deliver_reply(self, message: Msg) -> bool:
        """Returns whether the asker is in this process. Every service may reply."""
        route = self._inboxes.get(message.subject.rpartition(".")[0])
        if route:
            route.context.run(route.listener, message)
        return route is not None
