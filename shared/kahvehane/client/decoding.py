"""Decoding what a server says, though it may be of a later release than this client."""

from contextlib import suppress
from datetime import date
from functools import cache
from typing import Any, TypeVar

from msgspec import Raw, ValidationError, convert, inspect, json

T = TypeVar("T")


class UnknownType(Exception):
    """A frame, an event or a part of one has a `type` that this release does not know."""


def decode(data: bytes | str | Raw, kind: type[T]) -> T:
    """An unknown value of an enumeration, such as a new reason for an ending, is kept as its text.

    Something of an unknown type is left out of a list, and is None where that is allowed.
    """
    try:
        return _decoder(kind).decode(data)  # type: ignore[arg-type,no-any-return]
    except ValidationError:
        decoded: T = _lenient(json.decode(data), inspect.type_info(kind))
        return decoded


@cache
def _decoder(kind: Any) -> json.Decoder[Any]:
    return json.Decoder(kind)


def _lenient(value: Any, kind: inspect.Type) -> Any:
    match kind:
        case inspect.Metadata(type=inner):
            return _lenient(value, inner)
        case inspect.RawType():
            return Raw(json.encode(value))
        case inspect.UnionType() if value is not None:
            return _one_of(value, kind)
        case inspect.StructType(cls=cls, fields=fields) if isinstance(value, dict):
            present = [each for each in fields if each.encode_name in value]
            return cls(**{each.name: _lenient(value[each.encode_name], each.type) for each in present})
        case inspect.NamedTupleType(cls=cls, fields=fields):
            return cls(*(_lenient(item, each.type) for item, each in zip(value, fields, strict=False)))
        case inspect.TupleType(item_types=kinds):
            return tuple(map(_lenient, value, kinds))
        case inspect.VarTupleType(item_type=item):
            return tuple(_known_items(value, item))
        case inspect.ListType(item_type=item):
            return _known_items(value, item)
        case inspect.DateType():
            return convert(value, date)
        case _:
            return value


def _one_of(value: Any, union: inspect.UnionType) -> Any:
    choices = [each for each in union.types if not isinstance(each, inspect.NoneType)]
    by_tag = {each.tag: each for each in choices if isinstance(each, inspect.StructType) and each.tag}
    if not by_tag:
        return _lenient(value, choices[0]) if len(choices) == 1 else value
    if known := by_tag.get(value.get("type")):
        return _lenient(value, known)
    if union.includes_none:
        return None
    raise UnknownType(value.get("type"))


def _known_items(values: list[Any], kind: inspect.Type) -> list[Any]:
    known = []
    for value in values:
        with suppress(UnknownType):
            known.append(_lenient(value, kind))
    return known
