"""Reports, moderators' acts, and the evidence about a player."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from kahvehane.contracts import Days, Nothing, PlayerRequest
from kahvehane.contracts.accounts import Player
from kahvehane.contracts.inbox import NoticeKind
from kahvehane.contracts.rewards import PastMatch, Wins
from kahvehane.messaging.calls import Call
from kahvehane.messaging.refusals import RefusalKind

MAX_OPEN_REPORTS = 20


class Complaint(Struct, frozen=True, forbid_unknown_fields=True):
    player: str
    reason: str
    table: str | None = None


ModeratorsMeasure = Literal["mute", "ban", "pardon", "dismiss", "rename", "annul", "annul_all"]
PlayerMeasure = ModeratorsMeasure | Literal["recovery_link", "appoint", "unappoint", "export"]
"""Only the operator appoints moderators, and exports an account."""
TakedownMeasure = Literal["rename", "hide", "unhide", "close"]
Measure = PlayerMeasure | TakedownMeasure | Literal["erase"]
Number = Annotated[int, Meta(ge=0, le=2**53)]

AddressGap = Literal["no_address", "several_keys"]


class Report(Struct, frozen=True):
    number: int
    """It gets a new one when its author adds to it."""
    at: int
    reporter: Player
    accused: Player
    table: str | None
    reason: str
    lines: list[str]
    """What the accused had said."""
    closed_at: int | None = None
    reply: str = ""


class Reports(Struct, frozen=True):
    reports: list[Report]


class NewAct(Struct, frozen=True, forbid_unknown_fields=True):
    measure: ModeratorsMeasure
    reason: str
    days: Days | None = None
    """Of a mute or a ban. None means for good."""
    name: str = ""
    """The new one, for `rename`."""
    table: str = ""
    """For `annul`."""
    reports: Annotated[list[Number], Meta(max_length=200)] | None = None
    """The numbers of the reports that this closes. Without it, `dismiss` closes all, and other acts none."""
    reply: str = ""
    """For the authors of those reports."""


class NewRecoveryLink(Struct, frozen=True, forbid_unknown_fields=True):
    reason: str
    """Such as how the person showed that the account is theirs."""


class RecoveryLink(Struct, frozen=True):
    secret: str
    """The link is the site's address, /recover/ and this. It is shown this once."""


class NewTakedown(Struct, frozen=True, forbid_unknown_fields=True):
    """An act on a club, a room or a tournament."""

    measure: TakedownMeasure
    reason: str
    name: str = ""
    """The new one, for `rename`."""


class ActOnMe(Struct, frozen=True):
    """What a player is told. It does not say which moderator acted."""

    number: int
    at: int
    measure: Measure
    reason: str
    until: int | None
    table: str | None
    old_name: str | None
    """Of a player who is renamed, or of the club or tournament, at the time."""
    club: str | None
    tournament: str | None
    room: str | None
    seen: bool = False


class HandledReport(Struct, frozen=True):
    """What a report's author is told. It does not say what was done."""

    act: int
    """The number of the act that closed it."""
    at: int
    accused: Player
    reason: str
    reply: str
    seen: bool = False


class ActsOnMe(Struct, frozen=True, omit_defaults=True):
    acts: list[ActOnMe]
    handled_reports: list[HandledReport] = []


class Seen(Struct, frozen=True, forbid_unknown_fields=True):
    number: Number
    """This act, and all earlier ones."""


class Act(ActOnMe, frozen=True, kw_only=True):
    player: Player | None
    """For a club its eldest admin, and for a tournament its organiser. A scheduled one has none."""
    moderator: Player | None
    """None for the operator."""


class Acts(Struct, frozen=True):
    acts: list[Act]
    next_offset: int | None


class Restriction(Struct, frozen=True):
    """A mute or a ban that is in force."""

    until: int | None


class AccountFacts(Struct, frozen=True):
    player: Player
    created_at: int
    moderator: bool
    mute: Restriction | None
    ban: Restriction | None
    same_address: list[Player]
    """Accounts and guests that were lately made from an address that this one was made from."""
    reports: list[Report]
    acts: list[Act]
    closed_reports: list[Report] = []
    address_gap: AddressGap | None = None
    """Why `same_address` may lack somebody."""


class PlayerEvidence(Struct, frozen=True):
    account: AccountFacts
    wins: Wins
    matches: list[PastMatch]
    games: dict[str, dict[str, Any]]
    """Each game's own figures. A game whose service does not answer is left out."""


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
    secret: str = ""
    """That of a recovery link, or the API token with which an export is fetched."""


class TakedownRequest(Struct, frozen=True):
    id: str
    """The same in every copy of the request."""
    kind: Literal["club", "room", "tournament"]
    subject: str
    takedown: NewTakedown


class ReportQuery(Struct, frozen=True):
    after: int
    closed: bool = False


class AnnulmentQuery(Struct, frozen=True):
    table: str
    players: list[str]
    at: int


REPORT_PLAYER = Call("lobby.report_player", PlayerRequest[Complaint], Nothing, callers=["gateway"])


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
"""The inbox knows which of them have been seen."""

MODERATORS_DECISION = NoticeKind("moderation", "act", is_optional=False)
REPORT_HANDLED = NoticeKind("report_handled", "act", is_optional=False)

MODERATORS_ONLY = RefusalKind("moderators_only", 403, "this is for the site's moderators")
OPERATOR_ONLY = RefusalKind("operator_only", 403, "only the operator can act on a moderator")
NO_SUCH_REPORT = RefusalKind(
    "no_such_report", 404, "none of these reports is open: each is closed, or has been added to"
)
ALREADY_ANNULLED = RefusalKind("already_annulled", 409, "this match has been annulled before")
TOO_MANY_REPORTS = RefusalKind(
    "too_many_reports", 429, f"{MAX_OPEN_REPORTS} of your reports still wait for a moderator"
)
