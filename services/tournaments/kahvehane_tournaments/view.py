"""A tournament as the API shows it, but for the words, which the gateway adds."""

from kahvehane.contracts.tournaments import GroupRow, MatchView, TournamentView
from kahvehane.tournament.entries import has_place_for_a_latecomer
from kahvehane.tournament.formats import rules_of
from kahvehane.tournament.league import waiting_until
from kahvehane.tournament.lengths import length_of, options_of
from kahvehane.tournament.places import places
from kahvehane.tournament.state import Match, Tournament
from kahvehane_tournaments.repository import Loaded


def view_of(loaded: Loaded) -> TournamentView:
    tournament = loaded.tournament
    terms = tournament.terms
    rules = rules_of(terms)
    is_playing = tournament.phase == "playing"
    groups = rules.groups(tournament) if rules.groups and tournament.sides else []
    return TournamentView(
        tournament.id,
        loaded.version,
        terms,
        tournament.phase,
        tournament.commitment,
        list(tournament.entrants.values()),
        sorted(tournament.withdrawn),
        tournament.sides,
        [_view_of_match(tournament, each) for each in tournament.matches.values()],
        places(tournament),
        tournament.acts,
        tournament.seed,
        started_at=loaded.started_at,
        groups=[[GroupRow(side, *merit) for side, merit in group] for group in groups],
        left_out=[each.player for each in tournament.left_out],
        seeds=len(tournament.seeds),
        fixtures=rules.fixtures(tournament) if rules.fixtures and is_playing else [],
        round_deadlines={number: each.at for number, each in tournament.round_deadlines.items()},
        takes_latecomers=has_place_for_a_latecomer(tournament),
    )


def _view_of_match(tournament: Tournament, match: Match) -> MatchView:
    result = match.result
    had_table = result and (
        result.record or (result.how == "awarded" and not (match.board or match.is_waiting))
    )
    is_longer = options_of(tournament, match) != tournament.terms.options
    return MatchView(
        match.round,
        match.place,
        match.sides,
        tournament.table_of(match) if match.needs_table or had_table else None,
        result,
        match.board,
        match.revision,
        length_of(tournament, match) if is_longer else None,
        match.claims[-1] if match.claims and not result else None,
        waiting_until(match) if match.is_waiting and not result else None,
    )
