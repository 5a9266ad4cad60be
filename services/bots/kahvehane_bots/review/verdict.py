"""Adding the turns up: who was luckier, who played better, and which of the two decided."""

from kahvehane.api.reviews import DecidedBy, Review, ReviewedSeat, ReviewedTurn
from kahvehane.table.events import Outcome

NOTICEABLE = 0.02
STILL_OPEN = 0.25


def review_of(turns: list[ReviewedTurn], outcome: Outcome) -> Review:
    seats = (_summed(turns, 0), _summed(turns, 1))
    winner = outcome.ranks.index(1)
    chances = turns[-1].chances if turns else 0.5
    losers_chances = chances if winner else 1 - chances
    if outcome.reason != "played" and losers_chances > STILL_OPEN:
        return Review(winner, "forfeit", seats, turns)
    return Review(winner, _decided_by(seats[winner], seats[1 - winner]), seats, turns)


def _decided_by(winner: ReviewedSeat, loser: ReviewedSeat) -> DecidedBy:
    luck, skill = winner.luck - loser.luck, loser.cost - winner.cost
    if skill >= luck:
        return "skill"
    return "both" if skill > NOTICEABLE else "luck"


def _summed(turns: list[ReviewedTurn], seat: int) -> ReviewedSeat:
    own = [turn for turn in turns if turn.seat == seat]
    decisions = sum(turn.choices > 1 for turn in own)
    return ReviewedSeat(
        decisions=decisions,
        mean_loss=round(sum(turn.loss for turn in own) / max(1, decisions), 4),
        cost=round(sum(turn.cost for turn in own), 4),
        luck=round(sum(turn.luck for turn in own), 4),
        doubles=sum(turn.dice[0] == turn.dice[1] for turn in own),
        doubles_expected=round(sum(not turn.opening for turn in own) / 6, 1),
    )
