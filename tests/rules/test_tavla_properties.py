"""Whole matches of legal and illegal commands at random times, held to what must always be true."""

from contextlib import suppress
from itertools import permutations

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import json

from kahvehane.log.commit import entry
from kahvehane.log.upcast import read_events
from kahvehane.refusal import Refused
from kahvehane.table.commands import Ready
from kahvehane.table.draft import fold
from kahvehane.table.state import opened
from kahvehane_tavla.rules import TAVLA, AnswerOffer, Move, OfferResignation, Play, ResignGame, plays
from kahvehane_tavla.rules.events import GameBegan, Played
from kahvehane_tavla.rules.plays import check
from tests.support.pure_table import PureTable

matches = given(
    chance=st.randoms(use_true_random=True),
    length=st.sampled_from([1, 3, 5]),
    clock=st.sampled_from(["standard", "3+2", "10+10"]),
)


def steps(chance, **options):
    """Yields the table after each step of a match, until it ends."""
    bench = PureTable(seed=chance.random(), **options).begin()
    while not bench.table.outcome:
        table, match, seat = bench.table, bench.state, chance.randrange(2)
        if chance.random() < 0.1:
            bench.wait(chance.expovariate(1 / 8))
        elif chance.random() < 0.2 or not table.turn:
            junk = tuple(
                Move(chance.randint(0, 26), chance.randint(1, 6)) for _ in range(chance.randrange(5))
            )
            commands = {
                Play(junk, turn=table.turns): 40,
                Ready(table.round): 20,
                OfferResignation(table.round, match.offers[seat] + 1): 10,
                AnswerOffer(table.round, match.offers[1 - seat], chance.random() < 0.1): 10,
                ResignGame(table.round - chance.randrange(2)): 1,
            }
            with suppress(Refused):
                bench.send(seat, chance.choices(list(commands), list(commands.values()))[0])
        else:
            choices = list(plays(match.board(table.turn.seat), match.dice).values()) or [()]
            bench.send(table.turn.seat, Play(chance.choice(choices), turn=table.turn.number))
        yield bench


@matches
def test_there_are_always_fifteen_checkers_a_side(chance, length, clock):
    off, counted = [0, 0], 0
    for bench in steps(chance, length=length, clock=clock):
        for event in bench.log[counted:]:
            if isinstance(event, GameBegan):
                off = [0, 0]
            if isinstance(event, Played):
                off[event.seat] += sum(point <= die for point, die in event.moves)
        counted = len(bench.log)
        white, black = bench.state.sides
        assert [sum(white) + off[0], sum(black) + off[1]] == [15, 15]
        assert min(white + black) >= 0
        assert not any(white[point] and black[23 - point] for point in range(24))


@matches
def test_folding_the_stored_events_gives_the_state(chance, length, clock):
    *_, bench = steps(chance, length=length, clock=clock)
    stored = read_events(TAVLA, [entry(TAVLA, event).event for event in bench.log])

    folded = fold(TAVLA, opened(stored[0]), TAVLA.start(stored[0].setup), stored)

    assert folded == (bench.table, bench.state)
    assert json.decode(json.encode(bench.state), type=TAVLA.state_type) == bench.state


@matches
def test_no_reachable_state_is_stuck_even_if_everybody_leaves(chance, length, clock):
    walk_out_after = chance.randrange(300)
    for step, bench in enumerate(steps(chance, length=length, clock=clock)):
        assert bench.table.outcome or bench.table.deadline > bench.now.time
        if step == walk_out_after:
            break
    for _ in range(100):
        if not bench.table.outcome:
            assert bench.wait((bench.table.deadline - bench.now.time) / 1000)
    assert bench.table.outcome


@settings(max_examples=30)
@given(chance=st.randoms(use_true_random=True))
def test_the_referee_accepts_exactly_the_positions_that_are_listed(chance):
    def attempts(board, dice, made=()):
        yield board, made
        for point in board.movable(dice[0]) if dice else ():
            yield from attempts(board.after((point, dice[0])), dice[1:], (*made, Move(point, dice[0])))

    for bench in steps(chance, length=1):
        if not bench.table.turn or chance.random() < 0.7:
            continue
        board, dice, accepted = bench.state.board(bench.state.mover), bench.state.dice, set()
        for order in {dice * 2} if dice[0] == dice[1] else permutations(dice):
            for reached, made in attempts(board, order):
                with suppress(Refused):
                    check(board, dice, made)
                    accepted.add(reached)
        assert accepted == (set(plays(board, dice)) or {board})
