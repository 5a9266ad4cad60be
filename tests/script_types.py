"""`python -m tests.script_types`: writes the served schemas to .types/, for `make types`."""

import json
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from kahvehane.config import installed
from kahvehane_gateway.features import declared
from kahvehane_gateway.http.description import openapi, socket_schema
from kahvehane_gateway.http.endpoints import Endpoints, Schema
from kahvehane_gateway.http.web_folders import web_folders

FOLDER = Path(__file__).parents[1] / ".types"


def write(name: str, schemas: Schema) -> None:
    """As an OpenAPI document, which is what openapi-typescript reads."""
    for schema in schemas.values():
        require_what_is_always_sent(schema)
    text = json.dumps(schemas).replace("#/$defs/", "#/components/schemas/")
    components = {"schemas": json.loads(text, object_hook=with_pairs_as_lists)}
    document = {"openapi": "3.1.0", "info": {"title": name, "version": "1"}, "components": components}
    (FOLDER / f"{name}.json").write_text(json.dumps(document))


def unions_by_ruleset(socket: Schema) -> Schema:
    """Such as `tavla.event`. The schema lists them in this order, with no names."""
    games = installed.game_names()
    unions = {
        "view": (games, socket["View"]["properties"]["game"]),
        "event": (("lifecycle", *games), socket["Committed"]["properties"]["events"]["items"]),
    }
    return {
        f"{name}.{kind}": choice
        for kind, (names, union) in unions.items()
        for name, choice in zip(names, union["anyOf"], strict=True)
    }


def require_what_is_always_sent(schema: Schema) -> None:
    """The schema says what a decoder accepts, where any field with a default may be missing."""
    if "properties" not in schema:
        return
    if not struct_of(schema).__struct_config__.omit_defaults:
        schema["required"] = list(schema["properties"])
        return
    for field in schema["properties"].values():
        if field.get("default", ...) is None:  # it is left out, and so is never null
            field["anyOf"] = [each for each in field["anyOf"] if each != {"type": "null"}]


def struct_of(schema: Schema) -> type[Struct]:
    name = schema["title"].partition("[")[0]
    return next(
        each
        for each in subclasses(Struct)
        if each.__name__ == name
        and {*each.__struct_encode_fields__, each.__struct_config__.tag_field} - {None}
        == {*schema["properties"]}
    )


def subclasses(base: type[Struct]) -> Iterator[type[Struct]]:
    for each in base.__subclasses__():
        yield each
        yield from subclasses(each)


def with_pairs_as_lists(schema: Schema) -> Schema:
    """TypeScript's `map` and `with` turn a tuple into a list, so a pair of scores has to be one."""
    items = schema.get("prefixItems", [])
    if items and all(each == items[0] for each in items):
        return {"type": "array", "items": items[0]}
    return schema


if __name__ == "__main__":
    write("api", openapi(declared(Endpoints))["components"]["schemas"])
    frames = socket_schema()["$defs"]
    write("socket", frames | unions_by_ruleset(frames))
    # The gateway serves every `static` folder as one, and `tsc` must be told so.
    folders = [str(folder / "static") for folder in web_folders()]
    Path(".types/roots.json").write_text(json.dumps({"compilerOptions": {"rootDirs": folders}}))
