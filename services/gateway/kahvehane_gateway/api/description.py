"""The API described for programs, from the structs that it is made of."""

import re
from collections.abc import Sequence
from inspect import getdoc
from typing import Any

from msgspec import json

from kahvehane import installed
from kahvehane.api.frames import ClientFrame, NewsFrame, ServerFrame
from kahvehane.ids import SPELLING
from kahvehane.record import Record, every_event
from kahvehane.refusal import Refusal
from kahvehane.table.commands import LifecycleCommand
from kahvehane_gateway.api.endpoints import Download, Endpoint
from kahvehane_gateway.api.idempotency import HEADER, KEY_PATTERN

Schema = dict[str, Any]
_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
_COUNT = {"type": "integer", "minimum": 0, "maximum": 10**15 - 1}
_PARAMETERS: dict[str, Schema] = {
    "table": {"type": "string", "pattern": f"^{SPELLING.pattern}$"},
    "player": {"type": "string", "pattern": "^[A-Za-z0-9]+$"},
    "token": {"type": "string", "pattern": "^[0-9a-f]+$"},
    "game": {"enum": installed.game_names()},
    "week": {"type": "string", "format": "date"},
    "offset": _COUNT,
    "after": _COUNT,
    "id": {"type": "string", "pattern": "^[A-Za-z0-9_-]{1,64}$"},
    HEADER: {"type": "string", "pattern": f"^{KEY_PATTERN}$"},
}


def openapi(endpoints: Sequence[Endpoint]) -> Schema:
    kinds = [kind for each in endpoints for kind in (each.body, each.answer) if kind not in (None, Download)]
    schemas, components = _describe([Refusal, *kinds], "#/components/schemas/")
    schema_of = dict(zip([Refusal, *kinds], schemas, strict=True))
    paths: dict[str, Schema] = {}
    for each in endpoints:
        paths.setdefault(re.sub(r":[^}]*", "", each.path), {})[each.method.lower()] = _operation(
            each, schema_of
        )
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Kahvehane",
            "version": "1",
            "description": "Moves go over /api/tables/{table}/socket: see /api/socket.schema.json.",
        },
        "paths": paths,
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def socket_schema() -> Schema:
    frames = {"ClientFrame": ClientFrame, "ServerFrame": ServerFrame, "NewsFrame": NewsFrame}
    schemas, components = _describe(list(frames.values()), "#/$defs/")
    return _DIALECT | {
        "title": "A frame on one of Kahvehane's sockets",
        "anyOf": [{"$ref": f"#/$defs/{name}"} for name in frames],
        "$defs": dict(zip(frames, schemas, strict=True)) | components,
    }


def record_schema() -> Schema:
    [schema], components = _describe([Record[every_event()]], "#/$defs/")  # type: ignore[misc]
    return _DIALECT | schema | {"$defs": components}


def _operation(endpoint: Endpoint, schema_of: dict[Any, Schema]) -> Schema:
    def content(kind: Any) -> Schema:
        if kind is Download:
            return {"text/plain": {"schema": {"type": "string"}}}
        return {"application/json": {"schema": schema_of[kind]}}

    name, in_path = endpoint.handler.__name__, re.findall(r"{(\w+)", endpoint.path)
    headers = [HEADER] if endpoint.takes_key else []
    refused = {"description": "A refusal. Its `code` is stable.", "content": content(Refusal)}
    operation = {
        "operationId": name,
        "tags": [endpoint.handler.__module__.rpartition(".")[2]],
        "summary": getdoc(endpoint.handler) or name.replace("_", " ").capitalize(),
        "security": [{"token": []}, *([] if endpoint.needs_player else [{}])],
        "parameters": [
            {"name": each, "in": place, "required": place == "path", "schema": _PARAMETERS[each]}
            for place, names in (("path", in_path), ("query", endpoint.query), ("header", headers))
            for each in names
        ],
        "responses": {
            str(endpoint.status): {"description": "Done", "content": content(endpoint.answer)},
            "4XX": refused,
            "5XX": refused,
        },
    }
    return operation | (
        {"requestBody": {"required": True, "content": content(endpoint.body)}} if endpoint.body else {}
    )


def _describe(kinds: Sequence[Any], prefix: str) -> tuple[list[Schema], dict[str, Schema]]:
    """What the gateway passes on without decoding it is filled in from the installed games."""
    games = [installed.game(name) for name in installed.game_names()]
    undecoded = {
        ("View", "game"): [game.view_type for game in games],
        ("Send", "command"): [LifecycleCommand, *(game.command_type for game in games)],
        ("Committed", "events"): [list[every_event()]],  # type: ignore[misc]
    }
    present = json.schema_components(kinds)[1]
    undecoded = {place: choices for place, choices in undecoded.items() if place[0] in present}
    everything = [*kinds, *(choice for choices in undecoded.values() for choice in choices)]
    text = json.encode(json.schema_components(everything, ref_template=prefix + "{name}")).decode()
    # Generic structs are named after their parameters, which here would be every event.
    schemas, components = json.decode(re.sub(r'\b(Record(?:edCommit|edEvent)?)(?:_|\[)[^"]*', r"\1", text))
    for (struct, field), choices in undecoded.items():
        components[struct]["properties"][field] = {
            "anyOf": [schemas[everything.index(each)] for each in choices]
        }
    return schemas[: len(kinds)], components
