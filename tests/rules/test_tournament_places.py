"""Who has a place, and which."""

import pytest
from msgspec import UNSET
from msgspec.structs import replace

from kahvehane.tournament import decide
from kahvehane.tournament.events import Decided
from kahvehane.tournament.formats import rules_of
from kahvehane.tournament.places import places, trophies
from tests.support.pure_tournament import FORMATS, PureTournament


def decide_as(bench, key, *ranks):
    how = "forfeit" if None in ranks else "played"
    bench.commit([Decided(*key, how, ranks, record="0" * 64)])
    return bench.state.matches[key].sides


def place_of(bench, side):
    return next(each for each in places(bench.state) if each.side == side)


@pytest.mark.parametrize("name", FORMATS)
def test_at_every_size_each_place_is_earned_and_nobody_is_told_too_early_that_they_are_out(name):
    step = 2 if name == "pairs" else 1
    for size in range(4, 13 if name == "round_robin" else 41, step):
        bench = PureTournament(size, seed=size, **FORMATS[name]).start()
        done, removed = {}, set()
        while not bench.state.is_over:
            state = bench.state
            for each in places(state):
                if each.is_done and not state.is_out(each.side):
                    done.setdefault(each.side, len(state.matches))
            player, luck = str(bench.random.randrange(size)), bench.random.random()
            if luck < 0.03 and player not in state.withdrawn:
                removed.add(player)
                bench.do(decide.remove, player, "")
            elif luck < 0.06:
                bench.do(decide.withdraw, player)
            else:
                bench.play_one(forfeits=0.25)

        state, matches = bench.state, list(bench.state.matches.values())
        assert not [
            side for side, paired in done.items() for match in matches[paired:] if side in match.sides
        ]
        found = places(state)
        assert [bool(each.mark) for each in found] == sorted(bool(each.mark) for each in found)
        assert sorted(each.side for each in found) == list(range(len(state.sides)))
        for each in found:
            played = [m for m in matches if m.result.how == "played" and each.side in m.in_order]
            is_removed = not removed.isdisjoint(state.sides[each.side])
            assert each.mark == ("removed" if is_removed else None if played else "unplayed")
            has_trophy = each.rank <= 3 and not each.mark
            assert trophies(state).get(state.sides[each.side][0]) == (each.rank if has_trophy else None)
            if each.rank == 1 and not each.mark:
                assert any(each.side in m.in_order[: rules_of(state.terms).going_on] for m in played)


def test_a_leader_who_is_removed_is_listed_last_and_the_others_move_up():
    bench = PureTournament(4, format="round_robin").start()
    while len(bench.state.matches) < 6:
        match = bench.state.unfinished[0]
        decide_as(
            bench, (match.round, match.place), *(1 + (side == max(match.sides)) for side in match.sides)
        )
    bench.do(decide.remove, bench.state.sides[0][0], "")
    for match in bench.state.unfinished:
        decide_as(
            bench, (match.round, match.place), *(1 + (side == max(match.sides)) for side in match.sides)
        )

    assert bench.state.ranking[0].side == 0
    assert [(each.rank, each.side, each.mark) for each in places(bench.state)] == [
        (1, 1, None),
        (2, 2, None),
        (3, 3, None),
        (4, 0, "removed"),
    ]


def test_a_final_that_nobody_comes_to_has_no_winner():
    bench = PureTournament(4).start()
    for key, ranks in [((1, 0), (1, 2)), ((1, 1), (1, 2)), ((2, 0), (None, None))]:
        decide_as(bench, key, *ranks)

    assert [each.rank for each in places(bench.state)] == [2, 2, 3, 3]


def test_whoever_is_out_keeps_their_trophy_though_they_withdraw():
    bench = PureTournament(4).start()
    winner, loser = decide_as(bench, (1, 0), 1, 2)
    assert (place_of(bench, winner).is_done, place_of(bench, loser).is_done) == (False, True)

    bench.do(decide.withdraw, bench.state.sides[loser][0]).play_out()

    assert trophies(bench.state)[bench.state.sides[loser][0]] == 3


@pytest.mark.parametrize(
    ("rules", "playing_for_third"), [(2, 2), (UNSET, 0)], ids=["today", "as stored before"]
)
def test_two_awarded_semi_finals_leave_a_match_for_third_place(rules, playing_for_third):
    bench = PureTournament(4, third_place=True).start()
    bench.state = replace(bench.state, terms=replace(bench.state.terms, rules=rules))
    for match in bench.state.unfinished:
        bench.do(decide.award, 1, match.place, bench.state.sides[match.sides[0]], "")

    assert len(bench.state.matches[2, 1].sides) == playing_for_third


def test_a_bye_is_no_win_and_a_tie_names_what_settled_it():
    settled = set()
    for seed in range(5):
        state = PureTournament(7, seed, format="swiss").start().play_out().state
        found = places(state)
        assert (sum(each.byes for each in found), sum(each.wins for each in found)) == (4, 12)
        for each in found:
            level = {other.tiebreaks for other in found if other.wins + other.byes == each.wins + each.byes}
            assert each.settled_by == ("buchholz" if len(level) > 1 else None)
            settled.add(each.settled_by)
    assert settled == {"buchholz", None}
