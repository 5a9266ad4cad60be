"""Runs, sets and pairs: what each is worth, what can be added to it, and what its okeys stand for."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from kahvehane_okey.rules.tiles import COLOURS, NUMBERS, Tile, Tiles, face_of, number_of

End = Literal["low", "high"]
"""A set has only a high end."""


class Meld(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """A run's tiles go upwards, so an okey stands for the tile whose place it has."""

    kind: Literal["run", "set", "pair"]
    tiles: Tiles


def is_valid(meld: Meld, okey: Tile) -> bool:
    faces = _real_faces(meld, okey)
    size = len(meld.tiles)
    match meld.kind:
        case "pair":
            return size == 2 and len(set(faces.values())) <= 1
        case "set":
            numbers = {number_of(face) for face in faces.values()}
            return size in (3, 4) and len(numbers) == 1 and len(set(faces.values())) == len(faces)
        case "run":
            starts = {(face[0], number_of(face) - place) for place, face in faces.items()}
            return size >= 3 and len(starts) == 1 and 1 <= min(starts)[1] <= NUMBERS - size + 1


def worth(meld: Meld, okey: Tile) -> int:
    """A pair has none: openings by pairs are counted."""
    if meld.kind == "pair":
        return 0
    place, face = next(iter(_real_faces(meld, okey).items()))
    size = len(meld.tiles)
    if meld.kind == "set":
        return size * number_of(face)
    first = number_of(face) - place
    return sum(range(first, first + size))


def open_ends(meld: Meld, tile: Tile, okey: Tile) -> list[End]:
    """Where this tile could be laid off, the high end first."""
    wanted = _wanted_at_ends(meld, okey)
    return [end for end, faces in wanted.items() if tile == okey or face_of(tile, okey) in faces]


def extended(meld: Meld, tile: Tile, end: End) -> Meld:
    return Meld(meld.kind, (tile, *meld.tiles) if end == "low" else (*meld.tiles, tile))


def place_to_swap(meld: Meld, tile: Tile, okey: Tile) -> int | None:
    """The place of an okey that stands for this tile."""
    return None if tile == okey else _stood_for(meld, okey).get(face_of(tile, okey))


def swapped(meld: Meld, tile: Tile, okey: Tile) -> Meld:
    place = place_to_swap(meld, tile, okey)
    return Meld(meld.kind, tuple(tile if n == place else each for n, each in enumerate(meld.tiles)))


def is_playable(melds: Iterable[Meld], tile: Tile, okey: Tile) -> bool:
    """Whether it is "işlek": it could be laid off, or swapped for an okey."""
    return any(open_ends(meld, tile, okey) or place_to_swap(meld, tile, okey) is not None for meld in melds)


def _real_faces(meld: Meld, okey: Tile) -> dict[int, Tile]:
    return {place: face_of(tile, okey) for place, tile in enumerate(meld.tiles) if tile != okey}


@lru_cache(4096)
def _wanted_at_ends(meld: Meld, okey: Tile) -> dict[End, list[Tile]]:
    if meld.kind == "pair":
        return {}
    if meld.kind == "set":
        return {"high": _missing_colours(meld, okey)} if len(meld.tiles) == 3 else {}
    beyond: dict[End, int] = {"high": len(meld.tiles), "low": -1}
    return {end: [face] for end, place in beyond.items() if (face := _face_in_run(meld, place, okey))}


@lru_cache(4096)
def _stood_for(meld: Meld, okey: Tile) -> dict[Tile, int]:
    """The faces that can be swapped for its okeys, each with that okey's place."""
    places = [place for place, tile in enumerate(meld.tiles) if tile == okey]
    if not places:
        return {}
    match meld.kind:
        case "pair":
            return dict.fromkeys(_real_faces(meld, okey).values(), places[0])
        case "set":
            return dict.fromkeys(_missing_colours(meld, okey), places[0]) if len(meld.tiles) == 4 else {}
        case "run":
            return {face: place for place in places if (face := _face_in_run(meld, place, okey))}


def _missing_colours(meld: Meld, okey: Tile) -> list[Tile]:
    faces = list(_real_faces(meld, okey).values())
    whole_set = [f"{colour}{number_of(faces[0])}" for colour in COLOURS]
    return [face for face in whole_set if face not in faces]


def _face_in_run(meld: Meld, place: int, okey: Tile) -> Tile | None:
    known_place, face = next(iter(_real_faces(meld, okey).items()))
    number = number_of(face) + place - known_place
    return f"{face[0]}{number}" if 1 <= number <= NUMBERS else None
