"""Tournaments. Their logs are the tournaments service's, and what people type about them is the lobby's."""

from typing import Annotated, Any, Generic, Literal, TypeVar

from msgspec import UNSET, Meta, Struct, UnsetType

from kahvehane.contracts import Nothing, PlayerRequest, RequestId
from kahvehane.contracts.clubs import ClubStanding
from kahvehane.contracts.inbox import NoticeKind
from kahvehane.contracts.named_players import NamedPlayer
from kahvehane.messaging.calls import Call
from kahvehane.messaging.refusals import RefusalKind
from kahvehane.tournament.events import Decided, OrganisersAct, Paired, Positive, ScoreClaimed, Side, Terms
from kahvehane.tournament.formats import DEFAULT_FORMAT, FORMATS
from kahvehane.tournament.places import Place
from kahvehane.tournament.state import Entrant, Match, Phase

MAX_TOURNAMENT_NAME_LENGTH = 60
MAX_ROUNDS = 30
MAX_ROUND_DAYS = 60
T = TypeVar("T")
FormatName = Annotated[str, Meta(extra_json_schema={"enum": list(FORMATS)})]
ClubNews = Literal["planned", "check_in", "begun"]
"""What its club's members are to know of a tournament, in the order in which it happens."""
Hex32 = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}$", max_length=64)]


class Plan(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """What an organiser, or the operator's schedule, chooses."""

    name: str
    game: str
    options: dict[str, Any] = {}
    format: FormatName = DEFAULT_FORMAT
    max_players: int = 0
    """0 is as many as the format allows."""
    listed: bool = True
    friendly: bool = False
    third_place: bool = False
    rounds: Annotated[int, Meta(ge=1, le=MAX_ROUNDS)] | None = None
    lives: Literal[2, 3] = 2
    group_size: Annotated[int, Meta(ge=3, le=6)] = 4
    on_boards: bool = False
    """It is played on real boards. Its organiser starts it, and may date it back."""
    semi_final_length: Positive | None = None
    """In the game's own measure: points, or hands. Without `final_length`, the final's too."""
    final_length: Positive | None = None
    seeding: Literal["rating", "season"] | None = None
    round_days: Annotated[int, Meta(ge=1, le=MAX_ROUND_DAYS)] | None = None
    """For a league: the days that each round lasts."""

    def __post_init__(self) -> None:
        if self.format not in FORMATS:
            raise ValueError(f"`format` must be one of: {', '.join(FORMATS)}")


class NewTournament(Plan, frozen=True, kw_only=True):
    id: RequestId
    starts_at: Annotated[int, Meta(ge=0, le=10**15)]
    """Milliseconds since 1970."""
    club: str | None = None


class Entry(Struct, frozen=True, forbid_unknown_fields=True):
    contribution: Hex32
    partner: str | None = None
    """A registered name, or the id of a player who has entered."""


class Act(Struct, frozen=True, forbid_unknown_fields=True):
    reason: str


class Removal(Act, frozen=True):
    player: str


class Award(Act, frozen=True):
    round: int
    place: int
    winners: Annotated[list[str], Meta(max_length=4)]


class Waiting(Struct, frozen=True, forbid_unknown_fields=True):
    round: int
    place: int
    is_ready: bool = True


class MatchView(Struct, frozen=True, gc=False, omit_defaults=True):
    round: int
    place: int
    sides: tuple[int, ...]
    table: str | None
    result: Decided | None
    board: int | None = None
    """Its number, if it is played on a real one."""
    revision: int = 0
    length: int | None = None
    """If it is longer than the tournament's `options` say."""
    claim: ScoreClaimed | None = None
    """The score that waits to be confirmed."""
    waiting_until: dict[str, int] | None = None
    """For a league's match that has not begun: until when each player said that they are ready."""

    @property
    def winner(self) -> int | None:
        return Match(self.round, self.place, self.sides, self.result).winner


class GroupRow(Struct, frozen=True):
    side: int
    wins: int
    wins_among_tied: int
    difference: int


class TournamentView(Struct, frozen=True):
    id: str
    version: int
    terms: Terms
    phase: Phase
    commitment: str
    entrants: list[Entrant]
    withdrawn: list[str]
    sides: tuple[Side, ...]
    matches: list[MatchView]
    standings: tuple[Place, ...]
    acts: tuple[OrganisersAct, ...]
    seed: str | None
    hidden: bool = False
    """By a moderator."""
    may_organise: bool = False
    """Whether you are its organiser, or an admin of its club."""
    television: str | None = None
    """For those who may organise it: the key that opens its wall to anyone."""
    started_at: int | None = None
    """Wall time. An organiser can start it before the time in its terms."""
    groups: list[list[GroupRow]] = []
    """The table of each group, the best first."""
    named: list[NamedPlayer] = []
    """The names of the entrants who have no account of their own."""
    left_out: list[str] = []
    """They had entered, and were not ready at the start."""
    seeds: int = 0
    """How many of the first `sides` were seeded."""
    fixtures: list[Paired] = []
    """A round robin's matches that are not due yet."""
    round_deadlines: dict[int, int] = {}
    """For a league, in wall time."""
    takes_latecomers: bool = False


class TournamentSummary(Struct, frozen=True):
    id: str | None
    """None on a profile, if it is not listed."""
    terms: Terms
    """Its name is empty if you may not see the tournament, or if its organiser has been erased."""
    phase: Phase
    players: int
    entered: bool = False
    """Whether the player in question has."""
    checked_in: bool = False
    trophy: int | None = None
    started_at: int | None = None
    has_named: Literal[True] | UnsetType = UNSET
    """Somebody has been entered by name. Lists do not say."""


class Tournaments(Struct, frozen=True):
    tournaments: list[TournamentSummary]


class ActReason(Struct, frozen=True):
    """Why an organiser did something. `act` is its key in the tournament."""

    act: str
    text: str
    author: str | None
    about: str | None = None


class TournamentNote(Struct, frozen=True):
    """What the lobby is to know of a tournament. A name that it has already is kept."""

    tournament: str
    organiser: str | None
    club: str | None
    name: str
    reasons: list[ActReason] = []
    tables: list[str] = []
    entrants: list[str] = []
    """Any who is not in its club is withdrawn."""
    news: ClubNews | None = None


class TournamentQuery(Struct, frozen=True):
    clubs: dict[str, str | None]
    """Each tournament, with its club."""
    asker: str | None
    with_reasons: bool = False


class TournamentDetails(Struct, frozen=True):
    """The part of a tournament that is not in its log."""

    name: str
    hidden: bool
    television: str | None
    standing: ClubStanding | None
    """None if it is no club's."""
    reasons: dict[str, str]


class TelevisionChange(Struct, frozen=True):
    tournament: str
    key: str | None


class Request(Struct, Generic[T], frozen=True):
    """The gateway vouches for the player, and for their right to ask this."""

    tournament: str
    player: str
    body: T


class ListQuery(Struct, frozen=True):
    player: str | None
    club: str | None = None
    own_clubs: list[str] = []
    """With no `club`, their tournaments are listed too."""


class SummaryQuery(Struct, frozen=True):
    tournament: str
    player: str | None


class Withdrawal(Struct, frozen=True):
    player: str
    club: str | None = None
    """Only from this club's."""


NOTE_TOURNAMENT = Call("lobby.note_tournament", TournamentNote, Nothing, callers=["tournaments"])
TOURNAMENT_DETAILS = Call(
    "lobby.tournament_details", TournamentQuery, dict[str, TournamentDetails], callers=["gateway"]
)
CHANGE_TELEVISION = Call(
    "lobby.change_television", PlayerRequest[TelevisionChange], Nothing, callers=["gateway"]
)


CREATE = Call("tournaments.create", PlayerRequest[NewTournament], TournamentView, callers=["gateway"])
VIEW = Call("tournaments.view", str, TournamentView, callers=["gateway"])
SUMMARY = Call("tournaments.summary", SummaryQuery, TournamentSummary, callers=["gateway"])
ENTER = Call("tournaments.enter", Request[Entry], Nothing, callers=["gateway"])
CHECK_IN = Call("tournaments.check_in", Request[Nothing], Nothing, callers=["gateway"])
WITHDRAW = Call("tournaments.withdraw", Request[Nothing], Nothing, callers=["gateway"])
WAIT_FOR_OPPONENT = Call("tournaments.wait_for_opponent", Request[Waiting], Nothing, callers=["gateway"])
START = Call("tournaments.start", Request[Act], Nothing, callers=["gateway"])
REMOVE = Call("tournaments.remove", Request[Removal], Nothing, callers=["gateway"])
AWARD = Call("tournaments.award", Request[Award], Nothing, callers=["gateway"])
CANCEL = Call("tournaments.cancel", Request[Act], Nothing, callers=["gateway"])
WITHDRAW_EVERYWHERE = Call("tournaments.withdraw_everywhere", Withdrawal, Nothing, callers=["lobby"])
CALL_OFF = Call("tournaments.call_off", str, Nothing, callers=["lobby"])
"""For a moderator, or because its club has closed."""

LIST = Call("tournaments.list", ListQuery, Tournaments, callers=["gateway"])
TROPHIES = Call("tournaments.trophies", list[str], Tournaments, callers=["gateway"])
"""Given an account's id, and those of the names that are joined to it."""
ENTERED_BY = Call("tournaments.entered_by", list[str], Tournaments, callers=["gateway"])

CHECK_IN_OPEN = NoticeKind("check_in", "tournament", is_urgent=True)
NAMED_AS_PARTNER = NoticeKind("partner", "tournament", obeys_blocks=True)
LEFT_OUT = NoticeKind("left_out", "tournament")
CANCELLED = NoticeKind("cancelled", "tournament")
NEW_IN_CLUB = NoticeKind("new_tournament", "tournament")
LEAGUE_MATCH = NoticeKind("league_match", "tournament")
OPPONENT_WAITS = NoticeKind("opponent_waits", "tournament", is_urgent=True)

BAD_START = RefusalKind("bad_start", 400, "the start must lie ahead, by at most a year")
BAD_FORMAT = RefusalKind("bad_format", 400, "no format suits this game's seats")
BAD_PLAYER_LIMIT = RefusalKind("bad_player_limit", 400, "this format does not take this many players")
BAD_LENGTH = RefusalKind("bad_length", 400, "the game has no such length, or a later round would be shorter")
BAD_LEAGUE = RefusalKind("bad_league", 400, "a league is played online, with a live clock")
NO_CLUB_TO_SEED_BY = RefusalKind("bad_seeding", 400, "only a club's tournament can be seeded by its season")
NOT_ORGANISER = RefusalKind(
    "not_organiser", 403, "only its organiser, or for a club's the club's admins, can do this"
)
LINK_REVOKED = RefusalKind("link_revoked", 403, "this link for a television is no longer valid")
TOO_MANY_TOURNAMENTS = RefusalKind("too_many_tournaments", 429, "this player organises too many tournaments")
REFUSED_BY_THE_RULES = (
    RefusalKind("partner_needed", 400, "name your partner, who must then enter and name you"),
    RefusalKind("organiser_plays", 403, "an organiser who plays cannot do this"),
    RefusalKind("not_your_match", 403, "only the players of a match can do this"),
    RefusalKind("no_such_tournament", 404, "there is no tournament with this id"),
    RefusalKind("no_such_match", 404, "there is no such match"),
    RefusalKind("already_entered", 409, "you have entered this tournament already"),
    RefusalKind("not_entered", 409, "you have not entered this tournament"),
    RefusalKind("removed", 409, "the organiser has removed you from this tournament"),
    RefusalKind("tournament_full", 409, "the tournament has all its players"),
    RefusalKind("tournament_over", 409, "the tournament is over"),
    RefusalKind("too_few_players", 409, "too few players are ready"),
    RefusalKind("already_decided", 409, "this match has its result"),
    RefusalKind("not_in_match", 409, "the winners must be sides of this match"),
    RefusalKind("too_many_entries", 429, "this player has entered this tournament too often"),
    RefusalKind("too_many_changes", 429, "this has been changed too often"),
)
