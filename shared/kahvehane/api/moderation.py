"""Reports, moderators' acts, the evidence about a player, and invitations to the site."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from kahvehane.api.players import Player
from kahvehane.api.rewards import PastMatch

ModeratorsMeasure = Literal["mute", "ban", "pardon", "dismiss", "rename", "annul", "annul_all"]
PlayerMeasure = ModeratorsMeasure | Literal["appoint", "unappoint"]
"""Only the operator appoints moderators."""
TakedownMeasure = Literal["rename", "hide", "unhide", "close"]
Measure = PlayerMeasure | TakedownMeasure
Number = Annotated[int, Meta(ge=0, le=2**53)]
Days = Annotated[float, Meta(gt=0, le=36_500)]
MAX_INVITATION_USES = 1000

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


class NewTakedown(Struct, frozen=True, forbid_unknown_fields=True):
    """An act on a club or a tournament."""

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
    seen: bool
    club: str | None
    tournament: str | None


class HandledReport(Struct, frozen=True):
    """What a report's author is told. It does not say what was done."""

    act: int
    """The number of the act that closed it."""
    at: int
    accused: Player
    reason: str
    reply: str
    seen: bool


class ActsOnMe(Struct, frozen=True, omit_defaults=True):
    acts: list[ActOnMe]
    handled_reports: list[HandledReport] = []

    @property
    def unseen(self) -> int:
        return sum(not act.seen for act in self.acts) + sum(not each.seen for each in self.handled_reports)


class Seen(Struct, frozen=True, forbid_unknown_fields=True):
    number: Number
    """This act, and all earlier ones."""


class Act(ActOnMe, frozen=True):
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


class Opponent(Struct, frozen=True):
    player: Player
    matches: int
    wins: int
    """Over this opponent."""
    early_resignations: int
    """Those of the wins that were resigned in their first turns."""
    account_age_ms: int | None
    """How long the opponent had been registered when their first match ended."""


class Wins(Struct, frozen=True):
    """Of a player's latest matches among registered people."""

    matches: int
    wins: int
    opponents_beaten: int
    wins_by_early_resignation: int
    own_early_resignations: int
    opponents: list[Opponent]
    """Those who were beaten most often."""


class PlayerEvidence(Struct, frozen=True):
    account: AccountFacts
    wins: Wins
    matches: list[PastMatch]
    games: dict[str, dict[str, Any]]
    """Each game's own figures. A game whose service does not answer is left out."""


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
