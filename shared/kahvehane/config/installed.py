"""The services and games of this installation, as its entry points declare them.

A game has up to six parts, each in a group of its own and under the ruleset's name. A host loads only
the part that it needs. `kahvehane.plugins` says what each part is.
"""

import hashlib
from collections.abc import Callable, Coroutine
from functools import cache
from importlib.metadata import EntryPoint, distribution, entry_points
from typing import Any

from kahvehane.table.game import AnyGame, optional_parts

CONSUMERS = ("clock", "lobby", "notify", "projections")
"""The services that follow the whole log."""


def build() -> str:
    """The version, with a hash of the installed files, since two commits can have one version."""
    own = distribution("kahvehane")
    files = sorted(line for line in (own.read_text("RECORD") or "").splitlines() if ".dist-info/" not in line)
    return f"{own.version}+{hashlib.sha256(str(files).encode()).hexdigest()[:8]}"


def service_names() -> list[str]:
    return list(_declared("services"))


def service(name: str) -> Callable[[], Coroutine[None, None, None]]:
    main: Callable[[], Coroutine[None, None, None]] = _declared("services")[name].load()
    return main


@cache
def game_names() -> tuple[str, ...]:
    """Every ruleset."""
    return tuple(_declared("games"))


@cache
def game(name: str) -> AnyGame:
    rules: AnyGame = _declared("games")[name].load()
    return rules


def games_refereed_by(service_name: str) -> list[str]:
    """A ruleset's referee is the service of the same name, or else the one in the same package."""
    services = _declared("services")
    return [
        name
        for name, entry in _declared("games").items()
        if name == service_name
        or (name not in services and _package(entry) == _package(services[service_name]))
    ]


@cache
def rating_pools() -> tuple[str, ...]:
    """Those named after their referee come first, so a variant follows its game in a list."""
    pools = {rating_pool(name) for name in game_names()}
    return tuple(sorted(pools, key=lambda pool: (pool not in service_names(), pool)))


def rating_pool(game_name: str) -> str:
    return optional_parts(game(game_name)).rating_pool or game_name


def has_bot(game_name: str) -> bool:
    """This loads no bot."""
    return game_name in _declared("bots")


def coach_names() -> list[str]:
    """This loads no coach."""
    return list(_declared("coaches"))


@cache
def parts(group: str) -> dict[str, Any]:
    """By ruleset. The modules of `kahvehane.plugins` give them their types."""
    return {name: entry.load() for name, entry in _declared(group).items()}


@cache
def _declared(group: str) -> dict[str, EntryPoint]:
    found = _every_entry_point().select(group=f"kahvehane.{group}")
    return {name: found[name] for name in sorted(found.names)}


_every_entry_point = cache(entry_points)  # it reads every installed distribution


def _package(entry: EntryPoint) -> str:
    return entry.module.partition(".")[0]
