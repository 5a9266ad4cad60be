"""The name of an account that is made with no form."""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from kahvehane.contracts import MAX_NAME_LENGTH
from kahvehane.contracts.text import tidied
from kahvehane.refusal import Refused
from kahvehane_lobby.accounts.names import key_to_own, new_name

_WITHOUT_A_NAME = "Oyuncu"
_TRIES_AT_EACH_LENGTH = 3


def names_to_try(offered: list[str]) -> Iterator[str]:
    """The first that the site allows, and then the same with ever longer numbers after it."""
    name = next(_allowed(offered), _WITHOUT_A_NAME)
    if name != _WITHOUT_A_NAME:
        yield name
    for attempt in count():
        lowest = 10 ** (1 + attempt // _TRIES_AT_EACH_LENGTH)
        suffix = f" {lowest + secrets.randbelow(9 * lowest)}"
        yield name[: MAX_NAME_LENGTH - len(suffix)].rstrip() + suffix


def _allowed(offered: list[str]) -> Iterator[str]:
    for each in offered:
        if "@" in each:  # many providers give an e-mail address as a name, and none may be stored
            continue
        with suppress(Refused):
            name = new_name(tidied(each)[:MAX_NAME_LENGTH])
            key_to_own(name)
            yield name
