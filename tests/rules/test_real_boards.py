"""Scores from real boards, their corrections, and late entries."""

from collections import Counter

import pytest
from msgspec import json
from msgspec.structs import replace

from kahvehane.tournament import boards, decide, entries
from kahvehane.tournament.boards import Score
from kahvehane.tournament.events import Corrected, Decided, EnteredLate, Unpaired
from kahvehane.tournament.formats import rules_of
from kahvehane.tournament.places import places, trophies
from kahvehane_audit.faults import Fault
from kahvehane_audit.tournaments import verify_tournament
from tests.support.pure_table import refused
from tests.support.pure_tournament import FORMATS, PureTournament, events_in

LOSSES_ALLOWED = {"knockout": 1, "pairs": 1, "lives": 2, "three_lives": 3}
LATECOMER = ("named-late",)


def on_boards(size, **plan):
    return PureTournament(size, on_boards=True, **plan).start()


def score(run, number, place, *scores):
    return Score(number, place, run.state.matches[number, place].revision, scores)


def enter(run, number, place, *scores):
    return run.do(boards.enter_score, score(run, number, place, *scores))


def correct(run, number, place, *scores):
    return run.do(boards.correct, score(run, number, place, *scores), "")


def sides_in(run, number):
    return [match.sides for match in sorted(run.state.in_round(number), key=lambda match: match.place)]


@pytest.mark.parametrize("name", FORMATS)
def test_with_corrections_latecomers_and_withdrawals_it_ends_and_every_place_is_earned(name):
    happened = Counter()
    for size in range(4, 21 if name == "round_robin" else 41):
        run = PureTournament(size, seed=size, on_boards=True, **FORMATS[name]).start()
        for _ in range(size**2 + 20):
            if run.random.random() < 4 / (size + len(run.state.matches)):
                happened[run.disturb()] += 1
            unfinished = run.state.unfinished
            assert set(Counter(side for match in unfinished for side in match.sides).values()) <= {1}
            assert len({match.board for match in unfinished} - {None}) == len(unfinished)
            if run.state.is_over:
                break
            run.play_one()

        assert run.state.phase == "finished"
        require_pairings_that_follow_from_the_results(run.state)
        require_earned_places(run.state, LOSSES_ALLOWED.get(name))
        verify_tournament(json.encode(run.record()))
        happened.update(type(event) for commit in run.commits for event in commit.events)
    assert all(happened[each] for each in (Corrected, EnteredLate, "already_begun"))
    assert name == "round_robin" or (happened[Unpaired] and happened["later_match_begun"])


def require_pairings_that_follow_from_the_results(state):
    """As if no result had ever been wrong. Who had left or not yet come by a round is not known here."""
    if state.withdrawn or (len(state.sides) > state.drawn and not rules_of(state.terms).brackets):
        return
    for number in {match.round for match in state.matches.values()} - {1}:
        earlier = {key: match for key, match in state.matches.items() if match.round < number}
        due = rules_of(state.terms).pairings(replace(state, matches=earlier))
        assert {each.place: each.sides for each in due if each.round == number} == {
            match.place: match.sides for match in state.in_round(number)
        }


def require_earned_places(state, losses_allowed):
    """Nobody who stayed is out too early, and whoever has a place has played for it."""
    matches = state.matches.values()
    played = [match for match in matches if match.result.how == "reported"]
    losses = Counter(side for match in matches for side in match.sides if side != match.winner)
    champion = rules_of(state.terms).champion
    for place in places(state):
        own = [match for match in played if place.side in match.sides]
        assert bool(own) == (place.mark is None)
        if place.rank == 1 and not place.mark:
            assert any(match.in_order[-1] != place.side for match in own)
        if losses_allowed and not state.is_out(place.side) and place.side != champion(state):
            assert losses[place.side] >= losses_allowed


def test_a_correction_pairs_again_what_has_not_begun_and_leaves_the_rest():
    run = on_boards(8, format="consolation")
    for place in range(4):
        enter(run, 1, place, 5, 0)
    enter(run, 2, 1, 5, 1)
    boards_before = {match.key: match.board for match in run.state.unfinished}

    correct(run, 1, 0, 2, 5)

    assert (sides_in(run, 2), sides_in(run, 4)) == ([(7, 3), (1, 2)], [(0, 4), (6, 5)])
    assert run.state.matches[2, 1].result.scores == (5, 1)
    assert {match.key: match.board for match in run.state.unfinished} == boards_before


@pytest.mark.parametrize("beginning", ["a score", "a claim"])
def test_a_correction_names_the_match_that_has_begun_and_changes_nothing(beginning):
    run = enter(enter(on_boards(4), 1, 0, 5, 0), 1, 1, 5, 0)
    finalists = run.state.seating(run.state.matches[2, 0])
    run.do(
        boards.enter_score if beginning == "a score" else boards.claim_score,
        Score(2, 0, 0, (5, 1)),
        finalists[0],
    )

    with refused("later_match_begun") as caught:
        correct(run, 1, 0, 3, 5)

    assert caught.value.facts == {"round": 2, "place": 0, "players": finalists}
    assert correct(run, 1, 0, 5, 3).state.matches[1, 0].result.scores == (5, 3)


def test_a_score_or_a_correction_for_a_match_that_has_changed_is_stale_and_a_copy_is_not():
    run = enter(enter(on_boards(4), 1, 0, 5, 0), 1, 1, 5, 0)
    correction = score(run, 1, 0, 3, 5)
    run.do(boards.correct, correction, "")

    assert boards.correct(run.state, correction, "") == []
    with refused("match_changed"):
        run.do(boards.correct, correction._replace(scores=(5, 4)), "")
    with refused("match_changed"):
        run.do(boards.enter_score, Score(2, 0, 0, (5, 1)))


def test_the_final_can_be_corrected_after_the_end_and_the_trophies_and_the_record_follow():
    run = enter(enter(enter(on_boards(4), 1, 0, 5, 0), 1, 1, 5, 0), 2, 0, 5, 4)
    first, second = run.state.seating(run.state.matches[2, 0])
    run.record()

    correct(run, 2, 0, 4, 5)

    assert (run.state.phase, trophies(run.state)[first], trophies(run.state)[second]) == ("finished", 2, 1)
    assert verify_tournament(json.encode(run.record())) == (0, 0, 3, 1)


def test_a_corrected_difference_that_changes_a_groups_winner_changes_the_knockout():
    run = on_boards(6, format="groups", group_size=3)
    while run.state.last_round < 4:
        match = run.state.unfinished[0]
        one, other = (side // 2 for side in match.sides)
        enter(run, *match.key, *((5, 3) if (other - one) % 3 == 1 else (3, 5)))
    before = sides_in(run, 4)
    won_by_two = next(each for each in run.state.matches.values() if each.winner == 2)

    correct(run, *won_by_two.key, *(5 * (side == 2) for side in won_by_two.sides))

    assert (before, sides_in(run, 4)) == ([(0, 3), (1, 2)], [(2, 3), (1, 0)])


@pytest.mark.parametrize(
    ("scores", "code"),
    [
        ((5,), "bad_score"),
        ((10**6, 1), "bad_score"),
        ((5, 5), "tied_score"),
        ((4, 3), "impossible_score"),
        ((6, 5), "impossible_score"),
        ((55, 3), "impossible_score"),
        ((5, -1), "impossible_score"),
    ],
)
def test_a_score_that_no_match_to_5_could_end_on_is_refused(scores, code):
    with refused(code):
        enter(on_boards(4), 1, 0, *scores)


def test_in_101_the_lowest_score_wins():
    run = enter(on_boards(8, game="yuzbir"), 1, 0, 202, -101, 340, 202)

    assert run.state.matches[1, 0].result.ranks == (2, 1, 4, 2)


def test_a_players_score_counts_only_when_an_opponent_gives_the_same():
    run = on_boards(4)
    one, other = run.state.seating(run.state.matches[1, 0])
    stranger = run.state.seating(run.state.matches[1, 1])[0]

    for player, scores in ((one, (5, 1)), (one, (5, 1)), (other, (5, 2))):
        run.do(boards.claim_score, Score(1, 0, 0, scores), player)
    with refused("not_your_match"):
        run.do(boards.claim_score, Score(1, 0, 0, (5, 2)), stranger)
    assert not run.state.matches[1, 0].result

    run.do(boards.claim_score, Score(1, 0, 0, (5, 2)), one)
    assert run.state.matches[1, 0].result == Decided(1, 0, "reported", (1, 2), (5, 2), by=one)


def test_what_was_played_at_a_table_cannot_be_reported_or_corrected_until_it_is_moved_to_a_board():
    run = PureTournament(4).start()
    run.commit([Decided(1, 0, "played", (1, 2), (5, 0), "0" * 64)])

    with refused("not_correctable"):
        correct(run, 1, 0, 0, 5)
    with refused("not_on_a_board"):
        enter(run, 1, 1, 5, 0)
    enter(run.do(boards.move_to_board, 1, 1, ""), 1, 1, 5, 0)

    assert verify_tournament(json.encode(run.play_out().record())) == (2, 0, 1, 0)


def test_whoever_has_no_account_plays_on_a_board_even_in_an_online_tournament():
    run = PureTournament(3).do(entries.enter_named, [("named-a",)], "0" * 64).start()

    boards_of = {"named-a" in run.state.seating(match): match.board for match in run.state.unfinished}
    assert boards_of == {True: 1, False: None}


def test_a_latecomer_takes_a_bye_until_its_holder_has_played_on():
    run = on_boards(5, format="consolation")
    enter(run, 2, 1, 5, 0)

    run.do(entries.enter_late, LATECOMER)

    assert sides_in(run, 1) == [(0, 5), (3, 4), (1,), (2,)]
    with refused("already_begun"):
        run.do(entries.enter_late, ("named-later",))


def test_a_latecomer_joins_a_swiss_in_its_first_half_with_no_points_and_adds_no_round():
    run = on_boards(8, format="swiss")
    while run.state.last_round < 2:
        run.play_one()

    run.do(entries.enter_late, LATECOMER)
    assert [(each.wins, each.byes) for each in places(run.state) if each.side == 8] == [(0, 0)]
    while run.state.last_round < 3:
        run.play_one()

    assert any(8 in sides for sides in sides_in(run, 3))
    with refused("already_begun"):
        run.do(entries.enter_late, ("named-later",))
    assert run.play_out().state.last_round == 4


def test_a_latecomer_meets_whoever_rests_in_a_round_robin_and_then_everybody_else():
    state = on_boards(7, format="round_robin").do(entries.enter_late, LATECOMER).play_out().state

    assert Counter(Counter(frozenset(match.sides) for match in state.matches.values()).values()) == {1: 28}


def test_whoever_leaves_forfeits_at_a_board_at_once():
    run = on_boards(4)

    run.do(decide.withdraw, run.state.seating(run.state.matches[1, 0])[0])

    assert run.state.matches[1, 0].result == Decided(1, 0, "forfeit", (None, 1))


def test_what_can_be_done_again_and_again_has_a_limit():
    run = enter(on_boards(4), 1, 0, 5, 0)
    player = run.state.seating(run.state.matches[1, 1])[0]

    def alternately(times, step):
        for n in range(times):
            step(n % 2 + 1)
        with refused("too_many_changes"):
            step(3)

    alternately(boards.MAX_CORRECTIONS, lambda n: correct(run, 1, 0, 5, n))
    alternately(boards.MAX_CLAIMS, lambda n: run.do(boards.claim_score, Score(1, 1, 0, (5, n)), player))


@pytest.mark.parametrize(("kind", "forged"), [("decided", {"ranks": [2, 1]}), ("unpaired", {"place": 1})])
def test_verify_holds_reported_ranks_to_their_scores_and_new_pairings_to_the_correction(kind, forged):
    run = correct(enter(enter(on_boards(4), 1, 0, 5, 0), 1, 1, 5, 0), 1, 0, 0, 5)
    record = run.play_out().record()
    events_in(record, kind)[0].update(forged)

    with pytest.raises(Fault):
        verify_tournament(json.encode(record))
