"""What a review says about one player: the positions to practise, and the errors of each phase. Pure."""

from collections import defaultdict
from hashlib import sha256
from itertools import groupby
from typing import Literal

from msgspec import json

from kahvehane_tavla.api.analysis import Attempt, Position
from kahvehane_tavla.api.practice import Phase, PhaseErrors, Problem
from kahvehane_tavla.bot.cube import is_answer
from kahvehane_tavla.bot.cube_stakes import LONGEST_IN_THE_TABLE
from kahvehane_tavla.rules import Board, Move
from kahvehane_tavla.rules.advice import ReviewedTurn
from kahvehane_tavla.rules.board import in_contact

OPENING_PLAYS = 8
_IN_A_PROBLEMS_ID = ("mover", "opponent", "dice", "away", "cube", "owner", "crawford")
"""Ids are stored, so a position's other fields must not change them."""


def problems_of(
    turns: list[ReviewedTurn], seat: int, length: int, *, with_slips: bool = False
) -> list[Problem]:
    """A doubling that the rules here do not allow can be in an import, and cannot be practised."""
    errors = [
        turn for turn in turns if turn.seat == seat and turn.size and (with_slips or turn.size != "slip")
    ]
    problems = [_problem(turn, length) for turn in errors]
    return [each for each in problems if each.position.dice or _may_double(each.position)]


def errors_by_phase(turns: list[ReviewedTurn], seat: int) -> dict[Phase, PhaseErrors]:
    losses: dict[Phase, list[float]] = defaultdict(list)
    for _, game in groupby(turns, key=lambda turn: turn.game):
        plays = 0
        for turn in game:
            plays += not turn.cube_decision
            if turn.seat == seat and turn.is_decision:
                losses[_phase(turn, plays)].append(turn.loss)
    return {phase: PhaseErrors(len(each), round(sum(each), 4)) for phase, each in losses.items()}


def _phase(turn: ReviewedTurn, plays: int) -> Phase:
    if turn.cube_decision:
        return "cube"
    if not in_contact(Board(*turn.sides)):
        return "race"
    return "opening" if plays <= OPENING_PLAYS else "middle"


def _problem(turn: ReviewedTurn, length: int) -> Problem:
    action = turn.cube_decision.chosen if turn.cube_decision else None
    answering = bool(action and is_answer(action))
    position = _position(turn, 1 - turn.seat if answering else turn.seat, length)
    fields = {field: getattr(position, field) for field in _IN_A_PROBLEMS_ID}
    name = sha256(json.encode([fields, answering])).hexdigest()[:16]
    return Problem(name, position, Attempt(tuple(Move(*each) for each in turn.moves), action), turn.loss)


def _position(turn: ReviewedTurn, mover: int, length: int) -> Position:
    needed = [min(length - score, LONGEST_IN_THE_TABLE) for score in turn.score]
    owner: Literal["mover", "opponent"] | None = None
    if turn.cube and turn.cube.owner is not None:
        owner = "mover" if turn.cube.owner == mover else "opponent"
    return Position(
        mover=turn.sides[mover],
        opponent=turn.sides[1 - mover],
        dice=None if turn.cube_decision else turn.dice,
        away=(needed[mover], needed[1 - mover]) if length else None,
        cube=turn.cube.value if turn.cube else None,
        owner=owner,
        crawford=bool(turn.cube and turn.cube.crawford),
    )


def _may_double(position: Position) -> bool:
    return not (position.away and position.cube and position.away[0] <= position.cube)
