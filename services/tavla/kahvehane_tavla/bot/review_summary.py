"""Adding the turns up: who was luckier, who played better, what was given up, and which of these decided."""

from collections.abc import Sequence
from itertools import groupby

from kahvehane.table.events import Outcome
from kahvehane_tavla.api.imports import ImportedMatch
from kahvehane_tavla.bot.cube_stakes import cube_match_chance
from kahvehane_tavla.bot.stakes import match_chance, winners_edge
from kahvehane_tavla.rules.advice import DecidedBy, Review, ReviewedSeat, ReviewedTurn, Shares
from kahvehane_tavla.rules.events import GameWon
from kahvehane_tavla.rules.options import Starter

NOTICEABLE = 0.02
STILL_OPEN = 0.25


def review_of(turns: list[ReviewedTurn], outcome: Outcome, length: int, starter: Starter = "roll") -> Review:
    turns = _without_obvious_rolls(turns)
    winner = outcome.ranks.index(1)
    won = _summed(turns, winner)
    lost = _summed(turns, 1 - winner)
    *between_games, at_the_end = _given_up(turns, outcome, length, starter)
    timeout = round(at_the_end if outcome.reason == "timeout" else 0, 4)
    resignations = round(sum(between_games) + at_the_end - timeout, 4)
    play = round(lost.cost - won.cost, 4)
    shares = Shares(round(0.5 - play - resignations - timeout, 4), play, resignations, timeout)
    decided_by = "forfeit" if at_the_end > STILL_OPEN else _decided_by(shares)
    return Review(winner, decided_by, (lost, won) if winner else (won, lost), turns, shares)


def review_of_import(match: ImportedMatch, turns: list[ReviewedTurn]) -> Review:
    winner = 1 - match.forfeit.seat if match.forfeit else int(match.score[1] > match.score[0])
    if not match.is_whole:
        return _review_of_a_part(turns, winner)
    ranks = (2, 1) if winner else (1, 2)
    if match.forfeit:
        outcome = Outcome(match.forfeit.reason, ranks, _score_at_forfeit(match, winner))
    else:
        outcome = Outcome("played", ranks, match.score)
    return review_of(turns, outcome, match.length, match.starter)


def _score_at_forfeit(match: ImportedMatch, winner: int) -> tuple[int, int]:
    """A file has the game that was in play as resigned, though it was never scored."""
    last = match.games[-1]
    wins = [event for event in last.events if isinstance(event, GameWon)]
    return last.score if all(win.how == "resigned" and win.seat == winner for win in wins) else match.score


def _review_of_a_part(turns: list[ReviewedTurn], leader: int) -> Review:
    """Of games that do not make up a whole match, so that nothing can be said to have decided it."""
    turns = _without_obvious_rolls(turns)
    return Review(leader, "both", (_summed(turns, 0), _summed(turns, 1)), turns)


def _without_obvious_rolls(turns: list[ReviewedTurn]) -> list[ReviewedTurn]:
    return [turn for turn in turns if not turn.cube_decision or turn.choices > 1]


def _given_up(turns: list[ReviewedTurn], outcome: Outcome, length: int, starter: Starter) -> list[float]:
    """What the winner gained with no move made: before each game that has turns, and after the last turn.

    A game that is played out leaves the chances where the next begins, so this is only what was given up.
    """
    winner = outcome.ranks.index(1)
    has_cube = any(turn.cube for turn in turns)

    def chances_at(score: Sequence[int], earlier: Sequence[int], begins: int) -> float:
        mine = length - score[winner]
        theirs = length - score[1 - winner]
        if has_cube:
            return cube_match_chance(mine, theirs, is_crawford=max(earlier) < length - 1)
        if not any(score):
            return 0.5
        edge = winners_edge(starter)
        return match_chance(mine, theirs, edge if begins == winner else -edge)

    gains = []
    chances = 0.5
    score = (0, 0)
    for _, grouped in groupby(turns, key=lambda turn: turn.game):
        game = list(grouped)
        gains.append(chances_at(game[0].score, earlier=score, begins=game[0].seat) - chances)
        score = game[0].score
        chances = 1 - game[-1].chances if winner else game[-1].chances
    if outcome.reason == "timeout" and outcome.scores != score:
        # The flag fell before a move of the last game was made.
        at_its_start = chances_at(outcome.scores, earlier=score, begins=1 - winner)
        gains.append(at_its_start - chances)
        chances = at_its_start
    return [*gains, 1 - chances]


def _decided_by(shares: Shares) -> DecidedBy:
    if shares.resignations + shares.timeout > max(shares.luck, shares.play):
        return "forfeit"
    if shares.play >= shares.luck:
        return "skill"
    return "both" if shares.play > NOTICEABLE else "luck"


def _summed(turns: list[ReviewedTurn], seat: int) -> ReviewedSeat:
    own = [turn for turn in turns if turn.seat == seat]
    rolls = [turn for turn in own if not turn.cube_decision]
    losses = [turn.loss for turn in own if turn.is_decision]
    return ReviewedSeat(
        decisions=len(losses),
        mean_loss=round(sum(losses) / max(1, len(losses)), 4),
        cost=round(sum(turn.cost for turn in own), 4),
        luck=round(sum(turn.luck for turn in own), 4),
        doubles=sum(turn.dice[0] == turn.dice[1] for turn in rolls),
        doubles_expected=round(sum(not turn.opening for turn in rolls) / 6, 1),
    )
