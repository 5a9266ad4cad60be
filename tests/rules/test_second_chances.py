"""The formats in which one loss is not the end: lives, consolation and groups."""

from collections import Counter
from itertools import combinations

import pytest

from kahvehane.tournament.formats import brackets, groups
from kahvehane.tournament.places import places
from tests.support.pure_tournament import PureTournament

SIZES = range(4, 41)


def played_out(size, **plan):
    return PureTournament(size, seed=size, **plan).start().play_out().state


def losses_in(matches):
    return Counter(side for match in matches for side in match.in_order[1:])


@pytest.mark.parametrize("lives", [2, 3])
def test_everybody_but_the_winner_loses_all_their_lives_and_no_more(lives):
    for size in SIZES:
        state = played_out(size, format="lives", lives=lives)

        winner, second, *_ = places(state)
        losses = losses_in(state.matches.values())
        assert losses.pop(winner.side, 0) < lives
        assert (list(losses.values()), winner.rank, second.rank) == ([lives] * (size - 1), 1, 2)


def can_be_paired(sides, met):
    first, *rest = sides or [None]
    return not sides or any(
        {first, other} not in met and can_be_paired([each for each in rest if each != other], met)
        for other in rest
    )


def test_with_lives_nobody_meets_twice_while_that_can_be_avoided():
    repeats = 0
    for size in range(4, 13):
        state, met = played_out(size, format="lives", lives=3), []
        for number in range(1, state.last_round + 1):
            pairs = [{*(*match.sides, "bye")[:2]} for match in state.in_round(number)]
            has_repeat = any(pair in met for pair in pairs)
            assert has_repeat != can_be_paired([side for pair in pairs for side in pair], met)
            met += pairs
            repeats += has_repeat
    assert repeats


def test_whoever_loses_before_the_semi_finals_has_a_second_chance_and_its_winner_comes_fifth():
    for size in SIZES[1:]:
        state = played_out(size, format="consolation")
        final = brackets.rounds_for(size)

        early_losers = losses_in(each for each in state.matches.values() if each.round < final - 1)
        second = [each for each in state.matches.values() if each.round > final]
        winner = state.matches[state.last_round, 0].winner
        assert {side for match in second for side in match.sides} == early_losers.keys()
        assert losses_in(second) == early_losers - Counter([winner])
        assert [(each.rank, each.side == winner) for each in places(state)[3:5]] == [(3, False), (5, True)]


@pytest.mark.parametrize("group_size", [3, 4, 5, 6])
def test_a_group_plays_all_its_pairs_and_its_first_two_can_meet_again_only_in_the_final(group_size):
    for size in SIZES:
        state = played_out(size, format="groups", group_size=group_size)
        tree = groups.tree_of(state.terms, size)
        tables = [[side for side, _ in table] for table in groups.tables_of(state)]

        met = Counter(frozenset(match.sides) for match in state.matches.values() if match.round < tree.start)
        assert met == Counter(frozenset(pair) for table in tables for pair in combinations(table, 2))
        assert all(3 <= len(table) <= max(group_size, 5) for table in tables)
        first_round = state.in_round(tree.start)
        place_of = {side: match.place for match in first_round for side in match.sides}
        assert place_of.keys() == {side for table in tables for side in table[:2]}
        for winner, runner_up, *_ in tables if len(tables) > 1 else ():
            assert (2 * place_of[winner] < len(first_round)) != (2 * place_of[runner_up] < len(first_round))
