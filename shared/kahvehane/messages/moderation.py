"""Calls about moderation and invitations, which the lobby service answers."""

from msgspec import Struct

from kahvehane.api import Nothing
from kahvehane.api.moderation import (
    AccountFacts,
    Act,
    Acts,
    ActsOnMe,
    Invitation,
    Invitations,
    Measure,
    NewInvitation,
    Report,
)
from kahvehane.calls import Call
from kahvehane.messages import PlayerRequest


class ActRequest(Struct, frozen=True):
    id: str
    """The same in every copy of the request."""
    player: str
    """An id, or a registered name."""
    measure: Measure
    reason: str
    days: float | None = None
    name: str = ""
    table: str = ""


class InvitationRequest(Struct, frozen=True):
    code: str
    terms: NewInvitation
    moderator: str | None


OPERATORS_ACT = Call("lobby.sanction", ActRequest, Act)
"""No service may call it."""
MODERATORS_ACT = Call("lobby.moderate", PlayerRequest[ActRequest], Act)
REPORTS = Call("lobby.reports", int, list[Report])
"""The next few open ones, after this number. No service may call it."""
MODERATORS_REPORTS = Call("lobby.moderators_reports", int, list[Report])
"""The same, without those on moderators."""
ACTS = Call("lobby.acts", int, Acts)
"""The newest first, from this offset."""
ACCOUNT_FACTS = Call("lobby.account_facts", str, AccountFacts)
ACTS_ON = Call("lobby.acts_on", str, ActsOnMe)
MARK_SEEN = Call("lobby.mark_acts_seen", PlayerRequest[int], Nothing)

INVITE = Call("lobby.invite", InvitationRequest, Invitation)
INVITATIONS = Call("lobby.invitations", Nothing, Invitations)
CHECK_INVITATION = Call("lobby.check_invitation", str, Nothing)
REVOKE_INVITATION = Call("lobby.revoke_invitation", str, Nothing)
