"""A player's errors in okey and 101, and the calls that bring them back."""

from typing import Annotated

from msgspec import Meta, Struct

from kahvehane.contracts import PlayerRequest
from kahvehane.contracts.reviews import DailyPractice
from kahvehane.messaging.calls import Call
from kahvehane_okey.rules.advice import Mistake, Option


class OkeyProblem(Struct, frozen=True):
    """A position of okey or 101 in which the player went wrong."""

    id: str
    mistake: Mistake
    loss: float
    """In one measure for both games: a whole hand of okey is 1, and so are 101 points."""


class OkeyPractice(DailyPractice[OkeyProblem], frozen=True):
    """A player's practice of okey and 101."""


class OkeyAnswer(Struct, frozen=True, forbid_unknown_fields=True):
    option: Annotated[int, Meta(ge=0)]
    """An index in the options of the problem's advice."""


PRACTICE = Call("bots.okey_practice", str, OkeyPractice)
ANSWER = Call("bots.okey_answer", PlayerRequest[tuple[str, OkeyAnswer]], Option, slow_by_design=True)
