"""What the lobby is told of a tournament. It keeps the words, and decides who may see a club's tables."""

from msgspec.structs import replace

from kahvehane.contracts.tournaments import ActReason, TournamentNote
from kahvehane.tournament.events import OrganisersAct, Removed, key_of
from kahvehane.tournament.state import Tournament


def note_of(tournament: Tournament) -> TournamentNote:
    terms = tournament.terms
    return TournamentNote(tournament.id, terms.organiser, terms.club, terms.name)


def reason_for(act: OrganisersAct, text: str, author: str | None) -> ActReason:
    return ActReason(key_of(act), text, author, about=act.player if isinstance(act, Removed) else None)


def whole_note_of(tournament: Tournament) -> TournamentNote:
    """With the words that an old log holds."""
    playing = [] if tournament.is_over else list(tournament.entrants.keys() - tournament.withdrawn)
    return replace(
        note_of(tournament),
        reasons=[
            reason_for(act, act.reason, tournament.terms.organiser) for act in tournament.acts if act.reason
        ],
        tables=[tournament.table_of(match) for match in tournament.matches.values()],
        entrants=playing,
    )
