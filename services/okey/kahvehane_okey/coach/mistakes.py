"""The positions that a review gives one player to practise. Pure."""

from hashlib import sha256

from msgspec import json

from kahvehane_okey.api.practice import OkeyProblem
from kahvehane_okey.rules.advice import Mistake, Review

_WHOLE_LOSS = {"okey": 1, "yuzbir": 101}


def problems_of(review: Review, seat: int) -> list[OkeyProblem]:
    own = [each.mistake for each in review.turns if each.mistake and each.seat == seat and each.is_own]
    return [_problem(each) for each in own if each.size != "slip"]


def _problem(mistake: Mistake) -> OkeyProblem:
    position = mistake.advice.position
    loss = mistake.advice.options[mistake.played].loss / _WHOLE_LOSS[position.game]
    return OkeyProblem(sha256(json.encode(position)).hexdigest()[:16], mistake, round(loss, 4))
