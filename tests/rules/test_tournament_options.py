"""Seeds, longer finals, leagues, a Swiss for four seats, and seasons."""

from collections import Counter
from itertools import combinations

import pytest
from msgspec import json

from kahvehane.tournament import league
from kahvehane.tournament.events import Decided, Paired
from kahvehane.tournament.formats import rules_of
from kahvehane.tournament.league import DAY, WAIT
from kahvehane.tournament.lengths import length_of
from kahvehane.tournament.places import places
from kahvehane.tournament.season import season_table
from kahvehane_audit.faults import Fault
from kahvehane_audit.tournaments import verify_tournament
from tests.support.pure_table import refused
from tests.support.pure_tournament import FORMATS, PureTournament, events_in

RANKED = ["7", "nobody", "3", "11", "0", "5"]


@pytest.mark.parametrize("name", sorted(FORMATS.keys() - {"round_robin", "pairs", "swiss_of_pairs"}))
def test_the_best_quarter_head_the_draw_and_do_not_meet_in_the_first_round(name):
    runs = [PureTournament(16, seed, seeding="rating", **FORMATS[name]).start(RANKED) for seed in range(8)]

    assert {run.state.sides[:4] for run in runs} == {(("7",), ("3",), ("11",), ("0",))}
    assert len({run.state.sides for run in runs}) == len(runs)
    assert max(sum(side < 4 for side in match.sides) for run in runs for match in run.state.in_round(1)) == 1


def test_the_seeds_are_in_the_record_and_cannot_be_changed_there():
    record = PureTournament(8, seeding="rating").start(RANKED).play_out().record()
    verify_tournament(json.encode(record))
    [started] = events_in(record, "started")
    assert started["seeds"] == ["7", "3"]

    started["seeds"].reverse()
    with pytest.raises(Fault, match="the seed gives"):
        verify_tournament(json.encode(record))


def test_the_semi_finals_and_the_final_are_longer_and_the_consolation_is_not():
    plan = {"format": "consolation", "third_place": True, "semi_final_length": 7, "final_length": 9}
    state = PureTournament(8, **plan).start().play_out().state

    lengths = {key: length_of(state, match) for key, match in state.matches.items()}
    assert {key: length for key, length in lengths.items() if length != 5} == {
        (2, 0): 7,
        (2, 1): 7,
        (3, 0): 9,
        (3, 1): 7,
    }


def test_at_tables_of_four_the_last_table_is_the_final():
    state = PureTournament(16, game="yuzbir", final_length=5).start().play_out().state

    assert [length_of(state, match) for match in state.matches.values()] == [1] * 6 + [5]


@pytest.mark.parametrize(
    ("plan", "code"),
    [
        ({"final_length": 8}, "bad_length"),
        ({"final_length": 3}, "bad_length"),
        ({"semi_final_length": 9, "final_length": 7}, "bad_length"),
        ({"seeding": "season"}, "bad_seeding"),
        ({"format": "swiss", "round_days": 7, "on_boards": True}, "bad_league"),
    ],
)
def test_a_plan_that_cannot_be_played_is_refused(plan, code):
    with refused(code):
        PureTournament(4, **plan)


def test_a_round_robin_shows_every_fixture_from_the_start():
    run = PureTournament(20, format="round_robin").start()
    shown = [Paired(*each.key, each.sides) for each in run.state.unfinished]
    shown += rules_of(run.state.terms).fixtures(run.state)

    assert shown == [Paired(*each.key, each.sides) for each in run.play_out().state.matches.values()]


def a_league(size=4):
    return PureTournament(size, format="round_robin", round_days=7).start()


def test_a_leagues_match_begins_only_when_both_are_there():
    run = a_league()
    one, other = run.state.seating(run.state.matches[1, 0])

    run.do(league.wait_for_opponent, 1, 0, one, 0)
    run.do(league.wait_for_opponent, 1, 0, other, WAIT + 1)
    run.do(league.wait_for_opponent, 1, 0, other, WAIT + 2, 0)
    run.do(league.wait_for_opponent, 1, 0, one, WAIT + 3)
    assert not run.state.matches[1, 0].needs_table

    run.do(league.wait_for_opponent, 1, 0, other, WAIT + 4)
    assert [match.needs_table for match in run.state.unfinished] == [True, False]


def test_at_a_leagues_deadline_whoever_never_came_forfeits_and_a_match_in_play_goes_on():
    run = a_league(8).do(league.set_deadline, DAY, 100)
    seated = [run.state.seating(match) for match in run.state.unfinished]
    for place, player, at in ((0, 0, 0), (1, 0, 0), (1, 1, DAY), (2, 0, 0), (2, 1, 1)):
        run.do(league.wait_for_opponent, 1, place, seated[place][player], at)
    assert (league.next_deadline(run.state).at, league.next_deadline(run.state).deadline) == (
        7 * DAY,
        6 * DAY + 100,
    )

    run.do(league.close_round, 1)

    results = [match.result and match.result.ranks for match in run.state.in_round(1)]
    assert results == [(1, None), (1, 1), None, (None, None)]
    verify_tournament(json.encode(run.play_out().record()))


def test_a_leagues_round_that_begins_after_its_day_still_has_one():
    run = a_league().do(league.set_deadline, 30 * DAY, 0)

    assert league.next_deadline(run.state).at == 31 * DAY


def test_a_swiss_for_four_seats_avoids_the_same_company_and_seats_like_totals_together():
    for size in range(16, 41):
        run = PureTournament(size, size, **FORMATS["swiss_by_tables"]).start()
        while run.state.last_round < 2:
            run.play_one()
        points = {place.side: place.points for place in places(run.state)}
        tables = [match.sides for match in run.state.in_round(2)]
        met = Counter(
            frozenset(pair) for each in run.state.matches.values() for pair in combinations(each.sides, 2)
        )

        assert sum(count > 1 for count in met.values()) <= 1
        assert {len(table) for table in tables} <= {3, 4}
        assert sum(map(points.get, tables[0])) >= 11
        assert sum(map(points.get, tables[-1])) <= 2


def test_a_swiss_for_four_seats_is_ranked_by_places_and_then_by_the_games_points():
    run = PureTournament(8, game="yuzbir", format="swiss", rounds=1).start()

    run.commit([Decided(1, 0, "played", (1, 2, 3, 4), (50, 120, 300, 404))])
    run.commit([Decided(1, 1, "played", (1, 2, 3, None), (-101, 130, 202, 10))])

    assert [(each.side, each.points, *each.tiebreaks) for each in places(run.state)] == [
        (1, 3, 101),
        (0, 3, -50),
        (2, 2, -120),
        (3, 2, -130),
        (5, 1, -202),
        (4, 1, -300),
        (6, 0, -404),
        (7, 0, -404),
    ]


def test_a_season_adds_up_each_players_best_results_and_better_places_part_equal_points():
    results = {
        "ayşe": (1, 9, 3),
        "can": (2, 2, 2),
        "elif": (4, 1, None),
        "ali": (None, None, 1),
        "veli": (9, 5, 9),
    }
    places_won = [(name, n, place) for name, own in results.items() for n, place in enumerate(own) if place]

    def table(best):
        rows = season_table(places_won, (10, 7, 5, 5), 2, best)
        return [(row.rank, row.player, row.points, row.settled_by_places) for row in rows]

    assert table(None)[:3] == [(1, "can", 21, False), (2, "ayşe", 17, False), (3, "elif", 15, False)]
    assert table(2) == [
        (1, "ayşe", 15, True),
        (2, "elif", 15, True),
        (3, "can", 14, False),
        (4, "ali", 10, False),
        (5, "veli", 4, False),
    ]
    assert [rank for rank, *_ in table(1)] == [1, 1, 1, 4, 5]
