"""Signing in with the site's OpenID Connect provider."""

from typing import Literal

from msgspec import Struct

from kahvehane.contracts import Nothing
from kahvehane.contracts.accounts import Player
from kahvehane.messaging.calls import Call
from kahvehane.messaging.refusals import RefusalKind
from kahvehane.refusal import Refused

Purpose = Literal["sign_in", "link", "confirm"]
"""To `confirm` is to sign in afresh, in place of giving a password."""
MAX_SUBJECT_LENGTH = 255

_CAUSES = {
    "return_address": "the return address is not on this site",
    "state": "this browser did not begin this sign-in, or it began too long ago",
    "declined": "the provider did not sign this person in",
    "code": "the provider refused the code: it is used or expired, or the client's secret is wrong",
    "signature": "the ID token is not signed by one of the provider's keys",
    "issuer": "the answer comes from another issuer",
    "audience": "the ID token is meant for another client",
    "nonce": "the ID token belongs to another sign-in",
    "expired": "the ID token has expired",
    "token": "the ID token is missing, or one of its claims is wrong",
    "not_fresh": "the provider did not ask this person to sign in again",
    "other_person": "the person who signed in at the provider is not this player",
    "linked_elsewhere": "this person at the provider already has another account here",
}


class Identity(Struct, frozen=True):
    """What the provider has vouched for."""

    subject: str
    names: list[str]
    """To try for a new account, the best first."""
    signed_in_at: float
    """When they last proved it there, in seconds. 0 if it does not say."""


class IdentityRequest(Struct, frozen=True):
    identity: Identity
    player: str | None
    """Whoever is signed in, perhaps as a guest."""
    token: str
    """The new session for a sign-in, and otherwise the player's own."""
    address: str


class WaysIn(Struct, frozen=True):
    has_password: bool
    is_linked: bool
    """To the site's provider."""
    is_confirmed: bool
    """This session's holder has proved who they are within the last few minutes."""


SIGN_IN_BY_PROVIDER = Call("lobby.sign_in_by_provider", IdentityRequest, Player, callers=["gateway"])
LINK_IDENTITY = Call("lobby.link_identity", IdentityRequest, Nothing, callers=["gateway"])
CONFIRM_BY_PROVIDER = Call("lobby.confirm_by_provider", IdentityRequest, Nothing, callers=["gateway"])
UNLINK_IDENTITY = Call("lobby.unlink_identity", str, Nothing, callers=["gateway"])
WAYS_IN = Call("lobby.ways_in", str, WaysIn, callers=["gateway"])
"""Of the player whose token this is."""

SIGN_IN_FAILED = RefusalKind("sign_in_failed", 400, "the sign-in at the provider failed")
ONLY_WAY_IN = RefusalKind("only_way_in", 409, "this account has no other way to sign in")
PROVIDER_DOWN = RefusalKind("provider_down", 503, "the provider is not answering")


def sign_in_failed(cause: str) -> Refused:
    return SIGN_IN_FAILED(_CAUSES[cause], facts={"cause": cause})


def is_subject(text: object) -> bool:
    return isinstance(text, str) and text.isprintable() and 0 < len(text) <= MAX_SUBJECT_LENGTH
