"""What the gateway refuses on any route or socket."""

from kahvehane.contracts import MAX_FRAME_BYTES, MAX_NESTING
from kahvehane.messaging.refusals import RefusalKind

TOO_DEEP = RefusalKind("too_deep", 400, f"JSON may be nested {MAX_NESTING} deep")
BAD_ORIGIN = RefusalKind("bad_origin", 403, "this request comes from another site's page")
NOT_FOUND = RefusalKind("not_found", 404, "there is nothing at this address")
BAD_METHOD = RefusalKind("bad_method", 405, "this address does not take this method")
TOO_SLOW = RefusalKind("too_slow", 408, "the request's body did not arrive in time")
TOO_LARGE = RefusalKind("too_large", 413, f"this frame or request body may have {MAX_FRAME_BYTES} bytes")
RATE_LIMITED = RefusalKind("rate_limited", 429, "too many requests of this kind; wait a few seconds")
TOO_MANY_SOCKETS = RefusalKind("too_many_sockets", 429, "this player or address has too many sockets open")
TOO_MANY_SPECTATORS = RefusalKind("too_many_spectators", 429, "this table has too many spectators")
