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


OPERATORS_ACT = Call("lobby.operators_act", ActRequest, Act)
"""For the command line."""
MODERATORS_ACT = Call("lobby.moderators_act", PlayerRequest[ActRequest], Act, callers=["gateway"])
OPERATORS_TAKEDOWN = Call("lobby.operators_takedown", TakedownRequest, Act)
"""For the command line."""
MODERATORS_TAKEDOWN = Call(
    "lobby.moderators_takedown", PlayerRequest[TakedownRequest], Act, callers=["gateway"]
)
ANNULMENT_REASON = Call("lobby.annulment_reason", AnnulmentQuery, str, callers=["gateway"])
REPORTS = Call("lobby.reports", ReportQuery, list[Report])
"""The next few, for the command line."""
MODERATORS_REPORTS = Call("lobby.moderators_reports", int, list[Report], callers=["gateway"])
"""The next few open ones after this number, without those on moderators."""
ACTS = Call("lobby.acts", int, Acts, callers=["gateway"])
"""The newest first, from this offset."""
ACCOUNT_FACTS = Call("lobby.account_facts", str, AccountFacts, callers=["gateway"])
ACTS_ON = Call("lobby.acts_on", str, ActsOnMe, callers=["gateway"])
MARK_SEEN = Call("lobby.mark_acts_seen", PlayerRequest[int], Nothing, callers=["gateway"])

INVITE = Call("lobby.invite", InvitationRequest, Invitation, callers=["gateway"])
INVITATIONS = Call("lobby.invitations", Nothing, Invitations, callers=["gateway"])
CHECK_INVITATION = Call("lobby.check_invitation", str, Nothing, callers=["gateway"])
REVOKE_INVITATION = Call("lobby.revoke_invitation", str, Nothing, callers=["gateway"])
