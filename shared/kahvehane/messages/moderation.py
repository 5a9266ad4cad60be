"""Calls about moderation and invitations, which the lobby service answers."""

from typing import Literal

from msgspec import Struct

from kahvehane.api import Nothing
from kahvehane.api.moderation import (
    AccountFacts,
    Act,
    Acts,
    ActsOnMe,
    Invitation,
    Invitations,
    NewInvitation,
    NewTakedown,
    PlayerMeasure,
    Report,
)
from kahvehane.calls import Call
from kahvehane.messages import PlayerRequest


class ActRequest(Struct, frozen=True):
    id: str
    """The same in every copy of the request."""
    player: str
    """An id, or a registered name."""
    measure: PlayerMeasure
    reason: str
    days: float | None = None
    name: str = ""
    table: str = ""
    reports: list[int] | None = None
    reply: str = ""


class TakedownRequest(Struct, frozen=True):
    id: str
    """The same in every copy of the request."""
    kind: Literal["club", "tournament"]
    subject: str
    takedown: NewTakedown


class ReportQuery(Struct, frozen=True):
    after: int
    closed: bool = False


class AnnulmentQuery(Struct, frozen=True):
    table: str
    players: list[str]
    at: int


class InvitationRequest(Struct, frozen=True):
    code: str
    terms: NewInvitation
    moderator: str | None


OPERATORS_ACT = Call("lobby.sanction", ActRequest, Act)
"""No service may call it."""
MODERATORS_ACT = Call("lobby.moderate", PlayerRequest[ActRequest], Act)
OPERATORS_TAKEDOWN = Call("lobby.operators_takedown", TakedownRequest, Act)
"""No service may call it."""
MODERATORS_TAKEDOWN = Call("lobby.moderators_takedown", PlayerRequest[TakedownRequest], Act)
ANNULMENT_REASON = Call("lobby.annulment_reason", AnnulmentQuery, str)
REPORTS = Call("lobby.reports", ReportQuery, list[Report])
"""The next few. No service may call it."""
MODERATORS_REPORTS = Call("lobby.moderators_reports", int, list[Report])
"""The next few open ones after this number, without those on moderators."""
ACTS = Call("lobby.acts", int, Acts)
"""The newest first, from this offset."""
ACCOUNT_FACTS = Call("lobby.account_facts", str, AccountFacts)
ACTS_ON = Call("lobby.acts_on", str, ActsOnMe)
MARK_SEEN = Call("lobby.mark_acts_seen", PlayerRequest[int], Nothing)

INVITE = Call("lobby.invite", InvitationRequest, Invitation)
INVITATIONS = Call("lobby.invitations", Nothing, Invitations)
CHECK_INVITATION = Call("lobby.check_invitation", str, Nothing)
REVOKE_INVITATION = Call("lobby.revoke_invitation", str, Nothing)
