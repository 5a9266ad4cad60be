"""Invitations to a site that is not open to all."""

from typing import Annotated

from msgspec import Meta, Struct

from kahvehane.contracts import Days, Nothing
from kahvehane.messaging.calls import Call
from kahvehane.messaging.refusals import RefusalKind

MAX_INVITATIONS = 500
MAX_INVITATION_USES = 1000


class NewInvitation(Struct, frozen=True, forbid_unknown_fields=True):
    label: str
    uses: Annotated[int, Meta(ge=1, le=MAX_INVITATION_USES)] = 1
    days: Days = 14


class Invitation(Struct, frozen=True):
    id: str
    """Its link is /join/{id}."""
    label: str
    uses: int
    used: int
    expires_at: int


class Invitations(Struct, frozen=True):
    invitations: list[Invitation]


class InvitationRequest(Struct, frozen=True):
    code: str
    terms: NewInvitation
    moderator: str | None


INVITE = Call("lobby.invite", InvitationRequest, Invitation, callers=["gateway"])
INVITATIONS = Call("lobby.invitations", Nothing, Invitations, callers=["gateway"])
CHECK_INVITATION = Call("lobby.check_invitation", str, Nothing, callers=["gateway"])
REVOKE_INVITATION = Call("lobby.revoke_invitation", str, Nothing, callers=["gateway"])

INVITATION_NEEDED = RefusalKind(
    "invitation_needed", 403, "this site takes new players by invitation, and has no guests"
)
INVITATION_REVOKED = RefusalKind(
    "invitation_revoked", 403, "this invitation has been used up or revoked, or has expired"
)
TOO_MANY_INVITATIONS = RefusalKind(
    "too_many_invitations", 429, f"a site may have {MAX_INVITATIONS} valid invitations"
)
