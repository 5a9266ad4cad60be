"""The few ways to use the table in a turn that the coach compares, each with all of its moves."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from kahvehane_okey.bot.yuzbir.moves import Move, has_opened, mover_of, points_of_tile, tiles_of
from kahvehane_okey.bot.yuzbir.planning import best_plan, ranked_plans
from kahvehane_okey.rules.advice import Plan
from kahvehane_okey.rules.tiles import Tile, Tiles
from kahvehane_okey.rules.yuzbir.events import Laid
from kahvehane_okey.rules.yuzbir.felt import Way
from kahvehane_okey.rules.yuzbir.melds import worth
from kahvehane_okey.rules.yuzbir.state import Sight101, follow


class TableMoves(NamedTuple):
    moves: tuple[Move, ...]
    end: Sight101
    """The table before the discard."""


def plans_of(sight: Sight101, played: Sequence[Move] | None = None) -> list[TableMoves]:
    """What was played comes first. None keeps a taken tile, so there may be none at all."""
    plans = [] if played is None else [TableMoves(tuple(played), reduce(follow, played, sight))]
    plans.append(TableMoves((), sight))
    first_moves: dict[Way | None, Move] = {}
    for plan in ranked_plans(sight):
        if plan.first:
            first_moves.setdefault(way_of(plan.end), plan.first)
    plans += [_played_on(sight, move) for move in first_moves.values()]
    by_result: dict[object, TableMoves] = {}
    for each in plans:
        if not each.end.felt.taken:
            by_result.setdefault((way_of(each.end), *sorted(each.end.rack)), each)
    return list(by_result.values())


def way_of(sight: Sight101) -> Way | None:
    opening = sight.felt.openings[mover_of(sight)]
    return opening.by if opening else None


def voids_the_hand(sight: Sight101) -> bool:
    return all(each and each.by == "pairs" for each in sight.felt.openings)


def described(sight: Sight101, plan: TableMoves) -> Plan:
    okey = sight.felt.okey
    laid: list[Tiles] = []
    points = 0
    for move in plan.moves:
        if isinstance(move, Laid):
            laid += [meld.tiles for meld in move.melds]
            points += sum(worth(meld, okey) or _points_of_pair(meld.tiles, okey) for meld in move.melds)
        else:
            laid.append(tiles_of(move))
            points += 0 if move.tile == okey else points_of_tile(move.tile, okey)
    return Plan(plan.end.rack, tuple(laid), None if has_opened(sight) else way_of(plan.end), points)


def _points_of_pair(pair: Tiles, okey: Tile) -> int:
    return 2 * next((points_of_tile(tile, okey) for tile in pair if tile != okey), 0)


def _played_on(sight: Sight101, first: Move) -> TableMoves:
    """Like zor, it plans again after each move."""
    moves = [first]
    sight = follow(sight, first)
    while not voids_the_hand(sight) and (move := best_plan(sight).first):
        moves.append(move)
        sight = follow(sight, move)
    return TableMoves(tuple(moves), sight)
