"""A NATS user for each service, allowed only what it needs."""

import re
from collections.abc import Callable
from typing import Any, Literal

from msgspec import json

from kahvehane import installed
from kahvehane.installed import CONSUMERS
from kahvehane.log.streams import LEADER_ELECTED

ADMIN = "admin"
_GET = "$JS.API.STREAM.MSG.GET"
_INFO = "$JS.API.STREAM.INFO"
_CONSUMER = "$JS.API.CONSUMER"
_LIVE_COMMITS = "live.*.*.*.*.*"  # one subscription covers both of a table's subjects
# A stream's name is one token, so "the streams of tables" has to be spelled as "all but the others".
_NOT_TABLES = ["CHAT", "RESULTS", "TOURNAMENTS"]


def _own(service: str) -> tuple[list[str], list[str], list[str]]:
    """What it may publish, what it may not after all, and what it may subscribe to."""
    if games := installed.games_refereed_by(service):
        appends = [f"{kind}.*.{game}.>" for game in games for kind in ("table", "delta")]
        appends += ["delta.*.probe"]
        hears = [f"referee.{game}.*" for game in games]
        hears += [f"probe.{game}" for game in games if game != service]
        hears += [f"referee.{game}.order.*" for game in games]
        appends += [f"referees.{game}" for game in games]
        asks = [f"{_GET}.*", f"{_INFO}.*", "dice.*", "bots.your_turn", "projections.archived_head"]
        return (
            [*appends, *asks],
            [f"{verb}.{stream}" for verb in (_GET, _INFO) for stream in ("CHAT", "TOURNAMENTS")],
            [*hears, "live.playtime"],
        )
    match service:
        case "gateway":
            asks = [
                "lobby.*",
                "notify.*",
                "projections.*",
                "bots.*",
                "tournaments.*",
                "presence",
                "spectators",
                f"{_GET}.PLAYTIME",
            ]
            at_tables = ["referee.*.order", "referee.*.order.*", "referee.*.view", "referee.*.decline"]
            hears = [_LIVE_COMMITS, "live.chat.>", "live.playtime", "news.*", "presence", LEADER_ELECTED]
            hears += ["referees.*", "spectators"]
            return (
                [*asks, *at_tables],
                [
                    "lobby.sanction",
                    "lobby.reports",
                    "lobby.operators_takedown",
                    "lobby.note_tournament",
                    "tournaments.call_off",
                    "tournaments.withdraw_everywhere",
                    "projections.annul",
                    "projections.archived_head",
                    "projections.archived_among",
                    "bots.your_turn",
                    "bots.forget",
                ],
                hears,
            )
        case "lobby":
            chat = ["chat.>", f"{_GET}.CHAT", "$JS.API.STREAM.PURGE.CHAT"]
            asks = ["bots.can_play", "bots.forget", "notify.forget", "tournaments.withdraw_everywhere"]
            asks += ["projections.rating", "projections.ever_seated", "projections.tables_of"]
            asks += ["projections.rewards", "projections.annul", "tournaments.call_off"]
            return (
                ["referee.*.*", "news.*", *asks, *chat],
                ["referee.*.bot_order", "referee.*.tick", "referee.*.open_match", "referee.*.call_off"],
                ["lobby.*"],
            )
        case "bots":
            return ["referee.*.bot_order", "projections.record", "lobby.players"], [], ["bots.*"]
        case "dice":
            return [f"{_GET}.*", "projections.archived_head", "site.keys.dice"], [f"{_GET}.CHAT"], ["dice.*"]
        case "tournaments":
            reads = [f"{_GET}.{each}" for each in ("TOURNAMENTS", "RESULTS", "PLAYTIME")]
            asks = ["dice.commit", "dice.draw", "dice.reveal_tournament", "projections.record"]
            asks += [
                "referee.*.open_match",
                "referee.*.call_off",
                "referee.*.withdraw",
                "lobby.note_tournament",
            ]
            hears = ["tournaments.*", "live.tournament.>", "live.result.>", "live.playtime"]
            return ["tournament.>", "news.*", *reads, *asks], [], hears
        case "clock":
            return ["playtime", f"{_GET}.PLAYTIME", "probe.*", "referee.*.tick"], [], ["live.playtime"]
        case "notify":
            not_tables = [f"{_GET}.{each}" for each in _NOT_TABLES]
            return ["lobby.players", "news.*", f"{_GET}.*"], not_tables, ["notify.*"]
        case "projections":
            reads = [
                f"{_GET}.*",
                f"{_CONSUMER}.CREATE.*",
                f"{_CONSUMER}.MSG.NEXT.*.*",
                f"{_CONSUMER}.DELETE.*.*",
            ]
            others = [
                f"{_CONSUMER}.{verb}.*.{name}"
                for verb in ("MSG.NEXT", "DELETE")
                for name in CONSUMERS
                if name != service
            ]
            writes = ["result.>", "site.keys.signing"]
            no_chat = [f"{_GET}.CHAT", f"{_CONSUMER}.CREATE.CHAT"]
            return (
                [*reads, *writes, "news.*", "lobby.players", "lobby.registered_at", "lobby.bot_since"],
                [*others, *no_chat],
                ["projections.*", "live.result.>"],
            )
        case _:
            raise LookupError(f"the service {service} has no NATS permissions")


def permissions(service: str) -> dict[str, Any]:
    publish, deny, subscribe = _own(service)
    if service in CONSUMERS:
        publish += [
            f"{_CONSUMER}.DURABLE.CREATE.*.{service}",
            f"{_CONSUMER}.MSG.NEXT.*.{service}",
            f"$JS.ACK.*.{service}.>",
            f"$JS.ACK.*.*.*.{service}.>",  # later servers put a domain and an account first
            "projections.archived_among",
        ]
        subscribe += [f"catch_up.{service}"]
        deny += [f"{_CONSUMER}.DURABLE.CREATE.{each}.*" for each in _NOT_TABLES]
    # Not `allow_responses`: it would let an asker have a service publish to any subject that the asker names.
    return {
        "publish": {"allow": ["$JS.API.STREAM.NAMES", f"{_GET}.SITE", "_INBOX.>", *publish], "deny": deny},
        "subscribe": {"allow": [f"_INBOX.{service}.>", f"probe.{service}", *subscribe]},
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
