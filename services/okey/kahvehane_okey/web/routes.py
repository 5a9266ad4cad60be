"""The coach's part of the HTTP API. A handler's name is its OpenAPI operation id."""

from kahvehane.contracts import PlayerRequest
from kahvehane.plugins.web import Rate, Request, Route
from kahvehane_okey.api.practice import ANSWER, PRACTICE, OkeyAnswer, OkeyPractice
from kahvehane_okey.rules.advice import Option


async def todays_okey_practice(request: Request) -> OkeyPractice:
    """The positions of okey and 101 that are left for you to practise today."""
    return await request.ask(PRACTICE, request.me.id)


async def answer_okey_problem(request: Request, body: OkeyAnswer) -> Option:
    """Choose one of a position's options. The day's first answer decides when it comes back."""
    return await request.ask(ANSWER, PlayerRequest(request.me.id, (request.path_part("id"), body)))


ROUTES = [
    Route("GET", "/okey/practice", todays_okey_practice),
    Route("POST", "/okey/practice/{id}", answer_okey_problem, rate=Rate(burst=30, per_second=1)),
]
