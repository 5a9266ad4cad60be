"""Entering, checking in, the organiser's acts, a tournament's tables, and forged records."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from msgspec import json
from msgspec.structs import replace

from kahvehane.config.settings import BadSetting
from kahvehane.table.commands import Cancel, Contribute
from kahvehane.table.events import Outcome
from kahvehane.tournament import decide
from kahvehane.tournament.events import CheckInOpened
from kahvehane.tournament.results import TableEnding, result_of
from kahvehane_audit.faults import Fault
from kahvehane_audit.tournaments import verify_tournament
from kahvehane_okey.rules import OKEY
from kahvehane_tournaments.creating import id_for
from kahvehane_tournaments.schedule import due_within_a_day, read_schedule, starts_within_a_day
from tests.support.forgeries import KEYS
from tests.support.pure_table import PureTable, refused
from tests.support.pure_tournament import PureTournament, events_in


def test_whoever_misses_check_in_is_left_out_and_too_few_cancel_it():
    def after_checking_in(players):
        run = PureTournament(6)
        with refused("too_early"):
            run.do(decide.check_in, "0")
        run.commit([CheckInOpened(0)])
        for player in players:
            run.do(decide.check_in, player)
        return run.do(decide.enter, "late", "0" * 64, None).start().state

    assert set(after_checking_in("135").entrants) == {"1", "3", "5", "late"}
    assert after_checking_in("13").phase == "cancelled"


def test_bad_entries_are_refused():
    for run, player, code in [
        (PureTournament(4), "0", "already_entered"),
        (PureTournament(4, max_players=4), "new", "tournament_full"),
        (PureTournament(4).do(decide.remove, "0", "Rude"), "0", "removed"),
        (PureTournament(4).start(), "new", "already_begun"),
        (PureTournament(4, game="okey", options={"partners": True}), "new", "partner_needed"),
    ]:
        with refused(code):
            run.do(decide.enter, player, "0" * 64, None)


def test_an_organiser_who_plays_can_neither_award_their_own_match_nor_remove_anyone():
    run = PureTournament(5, organiser="0").do(decide.remove, "4", "Rude").start()
    own, other = sorted(run.state.unfinished, key=lambda match: "0" not in run.state.seating(match))
    winner = run.state.seating(other)[1]

    with refused("organiser_plays"):
        run.do(decide.remove, "1", "Too good")
    with refused("organiser_plays"):
        run.do(decide.award, 1, own.place, ["0"], "I would have won")
    with refused("not_in_match"):
        run.do(decide.award, 1, other.place, ["0"], "Why not")
    run.do(decide.award, 1, other.place, [winner], "A power cut")

    assert [act.reason for act in run.state.acts] == ["Rude", "A power cut"]
    assert run.state.matches[1, other.place].result.ranks == (None, 1)


@pytest.mark.parametrize(
    ("outcome", "came", "absent", "ranks"),
    [
        (Outcome("played", (3, 1, 1, 4)), "yyyy", "----", (3, 1, 1, 4)),
        (Outcome("played", (1, 2, 3, 4)), "-yyy", "----", (None, 1, 2, 3)),
        (Outcome("played", (1, 2, 3, 4)), "yyyy", "y---", (4, 1, 2, 3)),
        (Outcome("no_show"), "--y-", "----", (None, None, 1, None)),
        (Outcome("no_show"), "----", "----", (None,) * 4),
    ],
)
def test_a_tables_ending_gives_its_matchs_result(outcome, came, absent, ranks):
    state = PureTournament(4, game="okey").start().state
    ending = TableEnding(
        outcome, [each == "y" for each in came], [each == "y" for each in absent], (), "hash"
    )

    assert result_of(state, state.unfinished[0], ending).ranks == ranks


@pytest.mark.parametrize(("came", "phase"), [((0, 3), "playing"), ((3,), "ended")])
def test_a_tournaments_table_cannot_be_closed_and_is_played_if_two_come(came, phase):
    bench = PureTable(OKEY)
    bench.table = replace(bench.table, setup=replace(bench.table.setup, tournament="a" * 20))
    for seat in range(4):
        bench.sit(f"player {seat}")
    for seat in came:
        bench.send(seat, Contribute("0" * 64))
    with refused("tournament_table"):
        bench.send(0, Cancel())

    bench.wait(30)

    assert (bench.table.phase, bench.table.seats[1].absent) == (phase, phase == "playing")


def a_draw(record):
    events_in(record, "drawn")[0]["sides"].reverse()


def a_contribution(record):
    events_in(record, "entered")[0]["contribution"] = "0" * 64


def a_pairing(record):
    one, other = events_in(record, "paired")[5:7]
    one["sides"][1], other["sides"][1] = other["sides"][1], one["sides"][1]


def a_ranking(record):
    first, second = events_in(record, "finished")[0]["ranking"][:2]
    first["side"], second["side"] = second["side"], first["side"]


def a_result(record):
    events_in(record, "decided")[0]["how"] = "bye"


def a_score(record):
    events_in(record, "decided")[0]["scores"][0] += 1


def the_seed(record):
    events_in(record, "revealed")[0]["seed"] = "0" * 64


@pytest.mark.parametrize(
    ("forge", "kind"),
    [
        (a_draw, "draw"),
        (a_contribution, "draw"),
        (a_pairing, "pairing"),
        (a_result, "result"),
        (a_ranking, "ranking"),
        (a_score, "signature"),
        (the_seed, "seed"),
    ],
)
def test_a_forged_record_is_refused_by_name(forge, kind):
    record = PureTournament(10, format="swiss").start().play_out().record()
    assert verify_tournament(json.encode(record), KEYS) == (25, 0, 0, 0)

    forge(record)

    with pytest.raises(Fault) as caught:
        verify_tournament(json.encode(record), KEYS)
    assert caught.value.kind == kind


def test_the_schedule_gives_the_next_days_starts_and_names_a_mistake():
    [daily, sundays] = read_schedule(
        '[{"name": "A", "game": "tavla", "at": "21:00"},'
        '{"name": "B", "game": "okey", "at": "09:30", "days": [7]}]'
    )
    zone = ZoneInfo("Europe/Istanbul")

    def starts(plan, day, hour):
        return [
            f"{each:%d %H:%M}"
            for each in starts_within_a_day(plan, datetime(2027, 1, day, hour, tzinfo=zone))
        ]

    assert (starts(daily, 1, 20), starts(daily, 1, 22)) == (["01 21:00"], ["02 21:00"])
    assert (starts(sundays, 1, 12), starts(sundays, 2, 12)) == ([], ["03 09:30"])
    with pytest.raises(BadSetting, match="the games here are"):
        read_schedule('[{"name": "A", "game": "chess", "at": "21:00"}]')


def test_scheduled_entries_that_differ_only_in_options_are_two_tournaments():
    entries = [{"name": "Akşam", "game": "tavla", "at": "21:00", "options": {"length": n}} for n in (3, 5)]
    noon = datetime(2027, 1, 4, 12, tzinfo=ZoneInfo("Europe/Istanbul"))

    first, second = [each for each, _, _ in due_within_a_day(read_schedule(json.encode(entries)), noon)]

    assert first == id_for("Akşam|tavla|2027-01-04T21:00:00+03:00")  # as a stored one has it
    assert second != first


def test_only_two_no_shows_running_put_a_side_out_of_a_swiss():
    def stayed_away_after(*forfeits, **plan):
        run = PureTournament(8, **plan).start()
        for chance in forfeits:
            for _ in range(4):
                run.play_one(chance)
        last = run.state.in_round(len(forfeits))
        return [player for match in last for player in decide.stayed_away(run.state, match)]

    assert len(stayed_away_after(1, 1, format="swiss")) == 8
    assert stayed_away_after(1, format="swiss") == []
    assert stayed_away_after(1, 0, 1, format="swiss") == []
    assert stayed_away_after(1, 1, format="round_robin") == []
