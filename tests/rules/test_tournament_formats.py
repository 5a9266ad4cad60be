"""Every format at every size, with and without withdrawals and forfeits."""

from collections import Counter
from itertools import combinations
from math import ceil, log2

import pytest
from msgspec import json

from kahvehane.tournament import decide
from kahvehane.tournament.events import Decided
from kahvehane_audit.tournaments import verify_tournament
from tests.support.pure_tournament import FORMATS, PureTournament


def sizes_of(name):
    return range(4, 21 if name == "round_robin" else 41)


@pytest.mark.parametrize("name", FORMATS)
def test_it_always_ends_and_nobody_is_at_two_tables_whoever_withdraws_or_forfeits(name):
    for size in sizes_of(name):
        run = PureTournament(size, seed=size, **FORMATS[name]).start()
        for _ in range(size**2):
            seated = Counter(side for match in run.state.unfinished for side in match.sides)
            assert set(seated.values()) <= {1}
            if run.state.is_over:
                break
            if run.random.random() < 0.1:
                run.do(decide.withdraw, str(run.random.randrange(size)))
            run.play_one(forfeits=0.15)

        meetings = Counter(frozenset(match.sides) for match in run.state.matches.values())
        assert run.state.phase == "finished"
        assert sorted(each.side for each in run.state.ranking) == list(range(len(run.state.sides)))
        assert name not in ("swiss", "round_robin") or set(meetings.values()) == {1}  # a bye is a set of one
        assert verify_tournament(json.encode(run.record()))[1] == 0


def test_a_knockouts_byes_fill_the_first_round_and_never_meet():
    for size in sizes_of("knockout"):
        state = PureTournament(size, third_place=True).start().play_out().state

        first = Counter(len(match.sides) for match in state.in_round(1))
        assert (first[0], first[1], first.total()) == (
            0,
            2 ** ceil(log2(size)) - size,
            2 ** ceil(log2(size)) // 2,
        )
        assert [each.rank for each in state.ranking[:4]] == [1, 2, 3, 4]
        assert sum(match.result.how == "played" for match in state.matches.values()) == size


def test_a_knockout_match_starts_as_soon_as_both_its_players_are_known():
    run = PureTournament(8).start()

    for place in (0, 1):
        run.commit([Decided(1, place, "played", (1, 2))])

    assert [(match.round, match.place) for match in run.state.unfinished] == [(1, 2), (1, 3), (2, 0)]


def test_in_a_round_robin_each_meets_each_once():
    for size in sizes_of("round_robin"):
        matches = PureTournament(size, format="round_robin").start().play_out().state.matches.values()

        assert sorted(tuple(sorted(match.sides)) for match in matches) == list(combinations(range(size), 2))


def test_a_round_robin_is_ranked_by_wins_then_among_the_tied_then_by_difference():
    def ranking(scores):
        run = PureTournament(4, format="round_robin").start()
        while matches := run.state.unfinished:
            one, other = matches[0].sides
            score = scores.get((one, other)) or scores[other, one][::-1]
            ranks = (1, 2) if score[0] > score[1] else (2, 1)
            run.commit([Decided(matches[0].round, matches[0].place, "played", ranks, score)])
        return [each.side for each in run.state.ranking]

    two_tie = {(1, 0): (5, 4), (0, 2): (5, 0), (0, 3): (5, 0), (1, 2): (5, 4), (3, 1): (5, 0), (2, 3): (5, 4)}
    three_tie = two_tie | {(1, 2): (0, 5), (3, 1): (4, 5)}

    assert (ranking(two_tie), ranking(three_tie)) == ([1, 0, 2, 3], [0, 2, 1, 3])


def test_in_a_swiss_equal_scores_meet_and_a_bye_is_a_win():
    for size in sizes_of("swiss"):
        state = PureTournament(size, format="swiss", seed=size).start().play_out().state

        winners = {match.winner for match in state.in_round(1)}
        mixed = [
            match
            for match in state.in_round(2)
            if len(winners.intersection(match.sides)) == 1 and len(match.sides) == 2
        ]
        wins = Counter(match.winner for match in state.matches.values())
        best = state.ranking[0]
        opponents = [
            side
            for match in state.matches.values()
            if best.side in match.sides
            for side in match.sides
            if side != best.side
        ]
        assert len(mixed) == len(winners) % 2
        assert state.last_round == min(size - 1, ceil(log2(size)) + 1)
        assert wins.total() - wins[None] == state.last_round * ceil(size / 2)
        assert (best.wins, best.tiebreaks) == (max(wins.values()), (sum(wins[side] for side in opponents),))


@pytest.mark.parametrize(("size", "rounds"), [(5, 4), (6, 4), (6, 5), (8, 7)])
def test_a_small_swiss_never_pairs_itself_into_a_corner(size, rounds):
    runs = [
        PureTournament(size, seed, format="swiss", rounds=rounds).start().play_out() for seed in range(20)
    ]

    assert {run.state.last_round for run in runs} == {rounds}


def test_a_swiss_has_fewer_rounds_than_players():
    assert PureTournament(4, format="swiss", rounds=9).start().play_out().state.last_round == 3


def test_people_are_spread_evenly_over_tables_and_the_better_two_go_on():
    for size in sizes_of("by_tables"):
        state = PureTournament(size, game="okey").start().play_out().state

        for number in range(1, state.last_round + 1):
            seats = [len(match.sides) for match in state.in_round(number)]
            assert (len(seats), max(seats) - min(seats) <= 1) == (ceil(sum(seats) / 4), True)
            through = sorted(side for match in state.in_round(number) for side in match.in_order[:2])
            assert len(seats) == 1 or through == sorted(
                side for match in state.in_round(number + 1) for side in match.sides
            )
        assert [each.rank for each in state.ranking[:4]] == [1, 2, 3, 4]
        assert state.terms.options["points"] == 6


def test_pairs_sit_opposite_and_one_without_a_partner_is_left_out():
    state = PureTournament(9, **FORMATS["pairs"]).start().state

    seats = list(map(int, state.seating(state.unfinished[0])))
    assert (len(state.sides), "8" in state.entrants) == (4, False)
    assert (seats[0] ^ 1, seats[1] ^ 1) == (seats[2], seats[3])
