"""From a seat's view to its next command."""

from msgspec import json

from kahvehane.api.frames import View
from kahvehane.table.commands import Command
from kahvehane_okey.bot import levels
from kahvehane_okey.bot.situation import Situation
from kahvehane_okey.rules.commands import Discard, Draw, Finish, Show, Take
from kahvehane_okey.rules.deal import SEATS
from kahvehane_okey.rules.felt import Felt, left_of, right_of
from kahvehane_okey.rules.sight import Sight
from kahvehane_okey.rules.solver import finishing_discards
from kahvehane_okey.rules.tiles import Tile, Tiles, without


def next_command(view: View) -> Command:
    sight = json.decode(view.game, type=Sight)
    table = view.table
    felt = sight.felt
    level = table.setup.level
    turn = table.turn
    assert felt.indicator
    assert level
    assert turn
    if felt.scores and felt.shown is None and felt.indicator in sight.rack and felt.may_show(turn.seat):
        return Show(table.round)
    situation = situation_at(felt, felt.indicator, turn.seat, sight.rack)
    if felt.offered:
        return (Take if levels.takes(levels.LEVELS[level], situation, felt.offered) else Draw)(
            turn=turn.number
        )
    if finishing_discards(felt.indicator, sight.rack):
        return Finish(turn=turn.number)
    return Discard(levels.discards(levels.LEVELS[level], situation), turn=turn.number)


def situation_at(felt: Felt, indicator: Tile, seat: int, rack: Tiles) -> Situation:
    face_up = tuple(thrown.tile for pile in felt.discards for thrown in pile if not thrown.taken)
    from_left = tuple(thrown.tile for thrown in felt.discards[left_of(seat)] if not thrown.taken)
    return Situation(
        indicator,
        rack,
        discards=without(face_up, felt.offered) if felt.offered else face_up,
        taken=tuple(tile for other in range(SEATS) if other != seat for tile in _still_held(felt, other)),
        next_took=_still_held(felt, right_of(seat)),
        next_discarded=tuple(thrown.tile for thrown in felt.discards[right_of(seat)]),
        pile=felt.pile,
        left_discarded=from_left[:-1] if felt.offered else from_left,
        next_passed=tuple(thrown.tile for thrown in felt.discards[seat] if not thrown.taken),
    )


def _still_held(felt: Felt, seat: int) -> Tiles:
    """What the seat took from its left, less anything that it may have put down again."""
    held = tuple(thrown.tile for thrown in felt.discards[left_of(seat)] if thrown.taken)
    for thrown in felt.discards[seat]:
        if thrown.tile in held:
            held = without(held, thrown.tile)
    return held
