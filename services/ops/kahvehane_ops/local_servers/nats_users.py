"""A NATS user for each service. What is not declared, here or by a call, is denied."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Literal, NamedTuple

from msgspec import json

from kahvehane.config import installed
from kahvehane.config.installed import CONSUMERS
from kahvehane.contracts import declared
from kahvehane.contracts.referee import referee_of, replicas_subject
from kahvehane.log.archived_results import ARCHIVED_RESULT, ARCHIVED_RESULTS_AFTER
from kahvehane.log.streams import LEADER_ELECTED
from kahvehane.log.tables import ARCHIVED_AMONG, ARCHIVED_HEAD
from kahvehane.messaging.calls import Call

ADMIN = "admin"
_GET = "$JS.API.STREAM.MSG.GET"
_INFO = "$JS.API.STREAM.INFO"
_CONSUMER = "$JS.API.CONSUMER"
_LIVE_COMMITS = "live.*.*.*.*.*"  # one subscription covers both of a table's subjects
# A stream's name is one token, so "the streams of tables" has to be spelled as "all but the others".
_NOT_TABLES = ["CHAT", "RESULTS", "TOURNAMENTS"]


class _Rights(NamedTuple):
    publish: Sequence[str] = ()
    subscribe: Sequence[str] = ()
    not_publish: Sequence[str] = ()
    """Exceptions to `publish`."""


@cache
def declared_calls() -> list[Call[Any, Any]]:
    """But for the probes, and for the calls of games' coaches."""
    others = [each for game in installed.game_names() for each in vars(referee_of(game)).values()]
    of_archive: list[Call[Any, Any]] = [
        ARCHIVED_AMONG,
        ARCHIVED_HEAD,
        ARCHIVED_RESULT,
        ARCHIVED_RESULTS_AFTER,
    ]
    calls = {each.subject: each for each in [*declared(Call), *of_archive, *others]}
    return [calls[subject] for subject in sorted(calls)]


def _of_calls(service: str) -> _Rights:
    """It may make the calls that name it, and answer those whose subject does."""
    games = installed.games_refereed_by(service)
    role = "referee" if games else service
    return _Rights(
        publish=[each.subject for each in declared_calls() if role in each.callers],
        subscribe=[f"referee.{game}.*" for game in games] if games else [f"{service}.*"],
    )


def _of_referee(games: list[str]) -> _Rights:
    appends = [f"{kind}.*.{game}.>" for game in games for kind in ("table", "delta")]
    announcements = [replicas_subject(game) for game in games]
    by_name = [referee_of(game).command.subject_of("*") for game in games]
    return _Rights(
        publish=[*appends, "delta.*.probe", *announcements, f"{_GET}.*", f"{_INFO}.*"],
        subscribe=[*by_name, *(f"probe.{game}" for game in games), "live.playtime"],
        not_publish=[f"{verb}.{stream}" for verb in (_GET, _INFO) for stream in ("CHAT", "TOURNAMENTS")],
    )


def _of_gateway() -> _Rights:
    """A coach's calls are in its game's package, so the gateway may make any that is not declared here."""
    others = [each.subject for each in declared_calls() if "gateway" not in each.callers]
    among_gateways = ["presence", "spectators", "players"]
    live = [_LIVE_COMMITS, "live.chat.>", "live.playtime"]
    return _Rights(
        publish=["bots.*", "referee.*.command.*", *among_gateways, f"{_GET}.PLAYTIME"],
        subscribe=[*live, *among_gateways, "news.*", "referees.*", LEADER_ELECTED],
        not_publish=[subject for subject in others if subject.startswith("bots.")],
    )


def _of_projections() -> _Rights:
    reads = [f"{_GET}.*", f"{_CONSUMER}.CREATE.*", f"{_CONSUMER}.MSG.NEXT.*.*", f"{_CONSUMER}.DELETE.*.*"]
    others = [name for name in CONSUMERS if name != "projections"]
    others_consumers = [f"{_CONSUMER}.{verb}.*.{name}" for verb in ("MSG.NEXT", "DELETE") for name in others]
    return _Rights(
        publish=[*reads, "result.>", "site.keys.signing", "news.*"],
        subscribe=["live.result.>"],
        not_publish=[*others_consumers, f"{_GET}.CHAT", f"{_CONSUMER}.CREATE.CHAT"],
    )


def _of_consumer(service: str) -> _Rights:
    return _Rights(
        publish=[
            f"{_CONSUMER}.DURABLE.CREATE.*.{service}",
            f"{_CONSUMER}.MSG.NEXT.*.{service}",
            f"$JS.ACK.*.{service}.>",
            f"$JS.ACK.*.*.*.{service}.>",  # a server may put a domain and an account first
        ],
        subscribe=[f"catch_up.{service}"],
        not_publish=[f"{_CONSUMER}.DURABLE.CREATE.{each}.*" for each in _NOT_TABLES],
    )


def _besides_calls(service: str) -> _Rights:
    if games := installed.games_refereed_by(service):
        return _of_referee(games)
    match service:
        case "gateway":
            return _of_gateway()
        case "projections":
            return _of_projections()
        case "lobby":
            return _Rights(["news.*", "chat.>", f"{_GET}.CHAT", "$JS.API.STREAM.PURGE.CHAT"])
        case "bots":
            return _Rights()
        case "dice":
            return _Rights([f"{_GET}.*", "site.keys.dice"], not_publish=[f"{_GET}.CHAT"])
        case "tournaments":
            reads = [f"{_GET}.{each}" for each in ("TOURNAMENTS", "RESULTS", "PLAYTIME")]
            live = ["live.tournament.>", "live.result.>", "live.playtime"]
            return _Rights(["tournament.>", "news.*", *reads], live)
        case "clock":
            lags = [f"{_CONSUMER}.INFO.*.{name}" for name in CONSUMERS]
            return _Rights(["playtime", f"{_GET}.PLAYTIME", "probe.*", *lags], ["live.playtime"])
        case "notify":
            return _Rights(["news.*", f"{_GET}.*"], not_publish=[f"{_GET}.{each}" for each in _NOT_TABLES])
        case _:
            raise LookupError(f"the service {service} has no NATS permissions")


@cache
def permissions(service: str) -> dict[str, Any]:
    rights = [_besides_calls(service), _of_calls(service)]
    if service in CONSUMERS:
        rights.append(_of_consumer(service))
    publish = [subject for each in rights for subject in each.publish]
    subscribe = [subject for each in rights for subject in each.subscribe]
    deny = [subject for each in rights for subject in each.not_publish]
    # Not `allow_responses`: it would let an asker have a service publish to any subject that the asker names.
    return {
        "publish": {"allow": ["$JS.API.STREAM.NAMES", f"{_GET}.SITE", "_INBOX.>", *publish], "deny": deny},
        "subscribe": {"allow": [*dict.fromkeys([f"_INBOX.{service}.>", f"probe.{service}", *subscribe])]},
    }


def is_allowed(service: str, action: Literal["publish", "subscribe"], subject: str) -> bool:
    """What NATS decides from `permissions`."""
    try:
        rules = permissions(service)[action]
    except LookupError:  # an operator's own service, whose user only their NATS knows
        return False
    is_denied = any(_matches(pattern, subject) for pattern in rules.get("deny", []))
    return not is_denied and any(_matches(pattern, subject) for pattern in rules["allow"])


def _matches(pattern: str, subject: str) -> bool:
    """`*` stands for one token of a subject, and `>` for all that are left."""
    wanted = pattern.split(".")
    tokens = subject.split(".")
    if wanted[-1] == ">":
        wanted[-1:] = "*" * max(1, len(tokens) - len(wanted) + 1)
    return len(wanted) == len(tokens) and all(
        each in ("*", token) for each, token in zip(wanted, tokens, strict=True)
    )


def users(password_of: Callable[[str], str]) -> list[dict[str, Any]]:
    services = [
        {"user": name, "password": password_of(name), "permissions": permissions(name)}
        for name in installed.service_names()
    ]
    return [{"user": ADMIN, "password": password_of(ADMIN)}, *services]


def as_configuration() -> str:
    text = json.format(json.encode({"users": users(lambda name: f"${name.upper()}_PASSWORD")})).decode()
    return (
        "# Made by `kahvehane nats-users`.\n"
        + 'include "passwords.conf"\nauthorization: '
        + re.sub(r'"(\$\w+_PASSWORD)"', r"\1", text)
        + "\n"
    )
