"""Today's records of every released option, and of every way to end."""

from functools import cache

from kahvehane.table.commands import Ready, Return
from kahvehane_okey.rules import OKEY, Leave
from kahvehane_tavla.rules import AnswerOffer, OfferResignation, ResignGame, ResignMatch
from tests.support.offline_table import OfflineTable


def _offered_and_resigned(**options):
    match = OfflineTable(**options).play(turns=3)
    match.send(0, OfferResignation(1, 1))
    match.send(1, AnswerOffer(1, 1, accept=True))
    if not match.table.outcome:
        for seat in (0, 1):
            match.send(seat, Ready(1))
        match.send(1, ResignGame(2))
        match.send(0, ResignMatch())
    return match


def _lost_on_time():
    match = OfflineTable(clock="1d").play(turns=2)
    for hours in (19, 6):
        match.wait(hours * 3_600_000)
    return match


def _left_and_returned_between_turns():
    hand = OfflineTable(OKEY).play(turns=3)
    waiting = (hand.table.turn.seat + 2) % 4
    for command in (Leave(), Return()):
        hand.send(waiting, command)
    return hand.play()


def _left_in_mid_turn():
    hand = OfflineTable(OKEY).play(turns=3)
    hand.wait(40_000)
    hand.send(hand.table.turn.seat, Leave())
    return hand.play_for_the_absent()


@cache
def new_records():
    tables = {
        "tavla played": OfflineTable(length=1).play(),
        "tavla re-rolled": _offered_and_resigned(opening="reroll"),
        "tavla begun by the winner": _offered_and_resigned(starter="winner"),
        "tavla lost on time": _lost_on_time(),
        "okey left between turns": _left_and_returned_between_turns(),
        "okey left in mid-turn": _left_in_mid_turn(),
    }
    clocks = ("standard", "3+2", "5+5", "10+10", "1d", "3d")
    for clock, length in zip(clocks, (1, 3, 5) * 2, strict=True):
        tables[f"tavla {length} {clock}"] = _offered_and_resigned(length=length, clock=clock)
    for points in (6, 10, 20):
        tables[f"okey {points}"] = OfflineTable(OKEY, points=points).play_for_the_absent(everyone=True)
    return {name: table.revealed().record() for name, table in tables.items()}
