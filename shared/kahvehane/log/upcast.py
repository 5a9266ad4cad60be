"""Reading stored events, and bringing old ones up to date. The stored bytes are never rewritten.

A new field with a default needs nothing here. Any other change to an event needs an upcaster: a pure function
from an old shape, as plain JSON values, to today's. It is filed under the stored tag, in
`LIFECYCLE_UPCASTERS` or in a game's `upcasters`. It runs only on an event that today's struct cannot read,
so a changed event must have a required field that the old one lacks.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

from msgspec import Raw, ValidationError, json

from kahvehane.table.events import Event, Lifecycle
from kahvehane.table.game import AnyGame, optional_parts

Upcaster = Callable[[dict[str, Any]], dict[str, Any]]

LIFECYCLE_UPCASTERS: Mapping[str, Upcaster] = {}


def read_events(game: AnyGame, encoded: Iterable[Raw]) -> list[Event]:
    decoder = _decoder(game.event_type)
    return [_read(decoder, each, game) for each in encoded]


def read_lifecycle_event(encoded: Raw) -> Lifecycle:
    event: Lifecycle = _read(_decoder(Lifecycle), encoded, None)
    return event


def _read(decoder: json.Decoder[Any], encoded: Raw, game: AnyGame | None) -> Any:
    try:
        return decoder.decode(encoded)
    except ValidationError:
        stored = json.decode(encoded, type=dict[str, Any])
        upcasters = {**LIFECYCLE_UPCASTERS, **(optional_parts(game).upcasters if game else {})}
        if not (upcast := upcasters.get(str(stored.get("type")))):
            raise
        return decoder.decode(json.encode(upcast(stored)))


@cache
def _decoder(own: Any) -> json.Decoder[Any]:
    return json.Decoder(Lifecycle | own)
