"""What the lobby is told of a tournament. It keeps the words, and decides who may see a club's tables."""

from datetime import timedelta

from msgspec.structs import replace

from kahvehane.contracts.tournaments import ActReason, ClubNews, TournamentNote
from kahvehane.log.playtime import wall_time_before
from kahvehane.tournament.events import OrganisersAct, Removed, is_named, key_of
from kahvehane.tournament.state import Phase, Tournament

_LONG_PAST = timedelta(hours=1)
_NEWS: dict[Phase, ClubNews] = {"entering": "planned", "checking_in": "check_in"}


def note_of(tournament: Tournament) -> TournamentNote:
    terms = tournament.terms
    return TournamentNote(tournament.id, terms.organiser, terms.club, terms.name)


def reason_for(act: OrganisersAct, text: str, author: str | None) -> ActReason:
    return ActReason(key_of(act), text, author, about=act.player if isinstance(act, Removed) else None)


def whole_note_of(tournament: Tournament, is_news: bool) -> TournamentNote:
    """With the words that an old log holds."""
    playing = [] if tournament.is_over else tournament.entrants.keys() - tournament.withdrawn
    online = [] if tournament.terms.on_boards else tournament.matches.values()
    is_dated_back = tournament.terms.starts_at < wall_time_before(_LONG_PAST)
    return replace(
        note_of(tournament),
        reasons=[
            reason_for(act, act.reason, tournament.terms.organiser) for act in tournament.acts if act.reason
        ],
        tables=[tournament.table_of(match) for match in online],
        entrants=[player for player in playing if not is_named(player)],
        news=_NEWS.get(tournament.phase, "begun") if is_news and not is_dated_back else "begun",
    )
