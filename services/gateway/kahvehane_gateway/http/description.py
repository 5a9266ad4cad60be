"""The API described for programs, from the structs that it is made of."""

import re
from collections import defaultdict
from collections.abc import Sequence
from inspect import getdoc
from typing import Any

from msgspec import Raw, json

from kahvehane.api.frames import ClientFrame, NewsFrame, ServerFrame
from kahvehane.config import installed
from kahvehane.messaging.refusals import RefusalKind
from kahvehane.plugins.web import web_parts
from kahvehane.records.table import Record
from kahvehane.refusal import Refusal
from kahvehane.table.commands import LifecycleCommand
from kahvehane.table.events import Lifecycle
from kahvehane.table.ids import SPELLING
from kahvehane_gateway.http.endpoints import AnyOf, Download, Endpoint, Endpoints, JsonLines, Schema
from kahvehane_gateway.http.idempotency import HEADER, KEY_PATTERN
from kahvehane_gateway.http.middleware import REFUSAL_KINDS
from kahvehane_gateway.http.spreadsheets import SEPARATORS

_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
_TEXT = {"type": "string"}
_COUNT = {"type": "integer", "minimum": 0, "maximum": 10**15 - 1}
_PARAMETERS: dict[str, Schema] = {
    "table": {"type": "string", "pattern": f"^{SPELLING.pattern}$"},
    "player": {"type": "string", "pattern": "^[A-Za-z0-9]+$"},
    "separator": {"enum": list(SEPARATORS)},
    "offset": _COUNT,
    "after": _COUNT,
    "id": {"type": "string", "pattern": "^[A-Za-z0-9_-]{1,64}$"},
    HEADER: {"type": "string", "pattern": f"^{KEY_PATTERN}$"},
}


def openapi(groups: Sequence[Endpoints], server: str = "") -> Schema:
    endpoints = [each for group in groups for each in group]
    parameters = _PARAMETERS | {name: each for group in groups for name, each in group.parameters.items()}
    kinds = [
        kind
        for each in endpoints
        for kind in (each.body, *(each.answer.kinds if isinstance(each.answer, AnyOf) else [each.answer]))
        if kind not in (None, Download, JsonLines)
    ]
    schemas, components = _with_plain_names(*_describe([Refusal, *kinds], "#/components/schemas/"))
    schema_of = dict(zip([Refusal, *kinds], schemas, strict=True))
    components["Refusal"]["properties"]["code"]["description"] = _table_of(REFUSAL_KINDS)
    paths: dict[str, Schema] = {}
    for each in endpoints:
        paths.setdefault(re.sub(r":[^}]*", "", each.path), {})[each.method.lower()] = _operation(
            each, schema_of, parameters
        )
    for group in groups:
        for (struct, field), values in group.choices.items():
            components[struct]["properties"][field] = {"enum": values()}
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Kahvehane",
            "version": "1",
            "description": "Moves go over /api/tables/{table}/socket: see /api/socket.schema.json.",
        },
        **({"servers": [{"url": server}]} if server else {}),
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
    [schema], components = _describe([Record[Raw]], "#/$defs/")
    return _DIALECT | schema | {"$defs": components}


def _table_of(kinds: Sequence[RefusalKind]) -> str:
    rows = [f"| {each.status} | `{each.code}` | {each.detail} |" for each in kinds]
    return "\n".join(["| Status | Code | Usual cause |", "| --- | --- | --- |", *sorted(rows)])


def _operation(endpoint: Endpoint, schema_of: dict[Any, Schema], parameters: dict[str, Schema]) -> Schema:
    def content(kind: Any) -> Schema:
        if kind is Download:
            return {"text/*": {"schema": {"type": "string"}}}
        if kind is JsonLines:
            return {"application/x-ndjson": {}}
        if isinstance(kind, AnyOf):
            return {"application/json": {"schema": {"anyOf": [schema_of[each] for each in kind.kinds]}}}
        return {"application/json": {"schema": schema_of[kind]}}

    name = endpoint.handler.__name__
    in_path = re.findall(r"{(\w+)", endpoint.path)
    headers = [HEADER] if endpoint.takes_key else []
    refused = {"description": "A refusal. Its `code` is stable.", "content": content(Refusal)}
    operation = {
        "operationId": name,
        "tags": [endpoint.tag],
        "summary": getdoc(endpoint.handler) or name.replace("_", " ").capitalize(),
        "security": [{"token": []}, *([] if endpoint.needs_player else [{}])],
        "parameters": [
            {"name": each, "in": place, "required": place == "path", "schema": parameters.get(each, _TEXT)}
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
    # A tag is unique only within a ruleset, so each has a union of its own.
    events = [Lifecycle, *(game.event_type for game in games)]
    undecoded = {
        ("View", "game"): [game.view_type for game in games],
        ("Send", "command"): [LifecycleCommand, *(game.command_type for game in games)],
        ("Committed", "events"): events,
        ("RecordedEvent", "event"): events,
    }
    _, present = _schemas_of(kinds, prefix)
    undecoded = {place: choices for place, choices in undecoded.items() if place[0] in present}
    everything = [*kinds, *(choice for choices in undecoded.values() for choice in choices)]
    schemas, components = _schemas_of(everything, prefix)
    for (struct, field), choices in undecoded.items():
        properties = components[struct]["properties"]
        any_of = {"anyOf": [schemas[everything.index(each)] for each in choices]}
        is_list = properties[field].get("type") == "array"
        properties[field] = {"type": "array", "items": any_of} if is_list else any_of
    return schemas[: len(kinds)], components


def _with_plain_names(
    schemas: list[Schema], components: dict[str, Schema]
) -> tuple[list[Schema], dict[str, Schema]]:
    """msgspec names two structs of one name by their modules, so a new game would rename an earlier one's."""
    packages = [part.folder.parent.name for part in web_parts().values()]
    by_name: dict[str, list[str]] = defaultdict(list)
    for full_name in components:
        by_name[full_name.rpartition(".")[2]].append(full_name)
    text = json.encode([schemas, components]).decode()
    for name, full_names in by_name.items():
        by_package = {each.partition(".")[0]: each for each in full_names}
        if len(by_package) == len(full_names) and by_package.keys() <= set(packages):
            text = text.replace(f'{by_package[min(by_package, key=packages.index)]}"', f'{name}"')
    schemas, components = json.decode(text)
    return schemas, components


def _schemas_of(kinds: Sequence[Any], prefix: str) -> tuple[list[Schema], dict[str, Schema]]:
    text = json.encode(json.schema_components(kinds, ref_template=prefix + "{name}")).decode()
    # msgspec names a generic struct after its parameters.
    schemas, components = json.decode(re.sub(r'\b(Record(?:edCommit|edEvent)?)(?:_|\[)[^"]*', r"\1", text))
    return schemas, components
