"""Kinds of refusal, and those that any call can meet. A feature's own are in its contract."""

from typing import Any

from msgspec import Struct

from kahvehane.refusal import Refused


class RefusalKind(Struct, frozen=True):
    """A refusal's code, its HTTP status and its usual detail. Call it for the exception to raise."""

    code: str
    status: int
    detail: str

    def __call__(
        self, detail: str = "", until: int | None = None, facts: dict[str, Any] | None = None
    ) -> Refused:
        return Refused(self.code, detail or self.detail, until, facts)


MALFORMED = RefusalKind("malformed", 400, "the request cannot be read")
ANSWER_TOO_LARGE = RefusalKind("answer_too_large", 500, "the answer is larger than the site can send")
INTERNAL = RefusalKind("internal", 500, "the server failed to handle this")
UNAVAILABLE = RefusalKind(
    "unavailable", 503, "part of the site is not answering; send the same request again"
)
BUSY = RefusalKind("busy", 503, "too much is waiting; send the same request again")
DISK_FULL = RefusalKind("disk_full", 503, "the site cannot store anything just now; send the same again")
