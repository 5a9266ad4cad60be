"""Matches on real boards: their scores, and the correction of a result."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import UNSET, UnsetType

from kahvehane.refusal import Refused
from kahvehane.table.game import Scoring
from kahvehane.tournament.decide import Events
from kahvehane.tournament.entries import require_scoring
from kahvehane.tournament.events import Corrected, Decided, MovedToBoard, ScoreClaimed
from kahvehane.tournament.evolve import evolve
from kahvehane.tournament.formats import rules_of
from kahvehane.tournament.guards import match_called, require_not_over, require_not_own
from kahvehane.tournament.lengths import length_of
from kahvehane.tournament.repairing import pair_again_after
from kahvehane.tournament.state import Match, Tournament

MAX_SCORE = 9999
MAX_CLAIMS = 10
MAX_CORRECTIONS = 200


class Score(NamedTuple):
    """What somebody says of a match, as they saw it at this revision."""

    round: int
    place: int
    revision: int
    scores: tuple[int, ...]


def move_to_board(
    tournament: Tournament, number: int, place: int, reason: str, by: str | UnsetType = UNSET
) -> Events:
    require_not_over(tournament)
    require_scoring(tournament)
    match = match_called(tournament, number, place)
    if match.board:
        return []
    _require_undecided(match)
    require_not_own(tournament, match, by)
    return [MovedToBoard(number, place, reason, by)]


def enter_score(tournament: Tournament, score: Score, by: str | UnsetType = UNSET) -> Events:
    """An organiser's word is enough."""
    if not (match := _open_board(tournament, score)):
        return []
    return [Decided(*match.key, "reported", _ranks_by(tournament, match, score.scores), score.scores, by=by)]


def claim_score(tournament: Tournament, score: Score, player: str) -> Events:
    """A player's word counts when an opponent's is the same."""
    match = _open_board(tournament, score)
    if not match:
        return []
    if player not in tournament.seating(match):
        raise Refused("not_your_match", "only its players and the organiser can enter a match's score")
    _ranks_by(tournament, match, score.scores)
    own_side = next(tournament.sides[side] for side in match.sides if player in tournament.sides[side])
    if match.claims and match.claims[-1].scores == score.scores:
        return [] if match.claims[-1].player in own_side else enter_score(tournament, score, player)
    if sum(claim.player == player for claim in match.claims) >= MAX_CLAIMS:
        raise Refused("too_many_changes", f"a player may enter {MAX_CLAIMS} scores for one match")
    return [ScoreClaimed(*match.key, player, score.scores)]


def correct(tournament: Tournament, score: Score, reason: str, by: str | UnsetType = UNSET) -> Events:
    """Even after the end, since the final's score can be wrong too."""
    require_scoring(tournament)
    if tournament.phase == "cancelled":
        require_not_over(tournament)
    match = match_called(tournament, score.round, score.place)
    if _is_repeated(match, score.scores) and match.revision - score.revision in (0, 1):
        return []
    _require_current(match, score)
    if not (match.result and is_correctable(match)):
        raise Refused("not_correctable", "only a reported, awarded or forfeited match can be corrected")
    require_not_own(tournament, match, by)
    if sum(isinstance(act, Corrected) for act in tournament.acts) >= MAX_CORRECTIONS:
        raise Refused("too_many_changes", f"a tournament takes {MAX_CORRECTIONS} corrections")
    ranks = _ranks_by(tournament, match, score.scores)
    corrected = Corrected(*match.key, match.revision, ranks, score.scores, match.result.scores, reason, by)
    after = evolve(tournament, corrected)
    if ranks == match.result.ranks and not rules_of(tournament.terms).pairs_by_scores:
        return [corrected]  # pairing a large Swiss twice for each round would take seconds
    return [corrected, *pair_again_after(match.round, tournament, after)]


def is_correctable(match: Match) -> bool:
    """What was played at a table stands, since its record proves it."""
    return bool(match.result and match.result.how not in ("played", "bye") and len(match.sides) > 1)


def _ranks_by(tournament: Tournament, match: Match, scores: Sequence[int]) -> tuple[int, ...]:
    """Refuses a score that no match could end on."""
    scoring = tournament.terms.scoring or Scoring()
    if len(scores) != len(match.sides) or max(map(abs, scores)) > MAX_SCORE:
        raise Refused("bad_score", f"give {len(match.sides)} scores, each of at most {MAX_SCORE}")
    if len(set(scores)) == 1:
        raise Refused("tied_score", "a match needs a winner")
    length = length_of(tournament, match)
    if length and scoring.overshoot is not None:
        *losers, winner = sorted(scores)
        if not 0 <= losers[0] <= losers[-1] < length <= winner <= length + scoring.overshoot:
            detail = f"in a match to {length}, the winner reaches {length} and the loser does not"
            raise Refused("impossible_score", detail, facts={"length": length})
    best_first = sorted(scores, reverse=not scoring.lowest_wins)
    return tuple(1 + best_first.index(each) for each in scores)


def _open_board(tournament: Tournament, score: Score) -> Match | None:
    """None if it has this result already."""
    match = match_called(tournament, score.round, score.place)
    _require_current(match, score)
    if _is_repeated(match, score.scores):
        return None
    _require_undecided(match)
    require_not_over(tournament)
    if not match.board:
        raise Refused("not_on_a_board", "this match is played online")
    return match


def _is_repeated(match: Match, scores: Sequence[int]) -> bool:
    return bool(match.result and match.result.how == "reported" and match.result.scores == scores)


def _require_current(match: Match, score: Score) -> None:
    if score.revision != match.revision:
        raise Refused("match_changed", "this match has been corrected or paired again since you saw it")


def _require_undecided(match: Match) -> None:
    if match.result:
        raise Refused("already_decided", "this match has its result")
