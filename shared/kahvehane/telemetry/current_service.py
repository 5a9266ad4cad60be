"""The name of the service whose code is running. Its tasks, callbacks and threads inherit it."""

from contextvars import ContextVar

CURRENT_SERVICE = ContextVar("service", default="")
