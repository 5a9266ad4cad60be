"""The services and games of this installation, as its entry points declare them."""

from collections.abc import Callable, Coroutine
from functools import cache
from importlib.metadata import entry_points

from kahvehane.table.game import AnyGame

CONSUMERS = ("clock", "lobby", "notify", "projections")
"""The services that follow the whole log."""


def service_names() -> list[str]:
    return sorted(entry_points(group="kahvehane.services").names)


def service(name: str) -> Callable[[], Coroutine[None, None, None]]:
    main: Callable[[], Coroutine[None, None, None]] = entry_points(group="kahvehane.services")[name].load()
    return main


@cache
def game_names() -> tuple[str, ...]:
    return tuple(sorted(entry_points(group="kahvehane.games").names))


@cache
def game(name: str) -> AnyGame:
    rules: AnyGame = entry_points(group="kahvehane.games")[name].load()
    return rules
