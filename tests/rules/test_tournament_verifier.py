"""The browser's verifier of tournaments, under Node."""

import random
from copy import deepcopy
from functools import cache
from itertools import combinations
from zipfile import ZipFile

import pytest
from msgspec import UNSET, json
from msgspec.structs import replace
from nacl.signing import SigningKey

from kahvehane.records.signing import canonical, public_key
from kahvehane.tournament import boards, decide, entries, league
from kahvehane.tournament.boards import Score
from kahvehane.tournament.events import CheckInOpened, EnteredLate
from kahvehane.tournament.formats import lives, swiss
from kahvehane.tournament.formats.matching import best_matching, weight_of
from tests.support import release_2
from tests.support.node import evaluate
from tests.support.offline_table import SIGNING_KEY
from tests.support.pure_tournament import FORMATS, PureTournament, events_in

VERDICTS = """async ([records, notes, keys]) => {
    const { verdictOn } = await import("./tournaments/verify.js");
    return records.map((record) => verdictOn(record.tournament, record, notes, keys));
}"""
MATCHINGS = """async (graphs) => {
    const { cheapestMatching } = await import("./tournaments/formats/blossom.js");
    return graphs.map((rows) => cheapestMatching(rows.map((row) => row.map((cost) => cost && BigInt(cost)))));
}"""
KEYS = [public_key(SIGNING_KEY)]
WRONG_PAIRINGS = "No: the pairings do not follow from the draw and the results."
WRONG_DRAW = "No: the draw is not the one that the seed gives."
WRONG_RANKING = "No: the ranking does not follow from the results."
WRONG_RANKS = "No: a result from a real board does not follow from its score."
CHANGED_RESULT = "No: a result was changed in a way that the rules do not allow."


def words_on(records, notes=None, keys=KEYS):
    verdicts = evaluate(VERDICTS, [records, notes, keys])
    assert all(each["isSound"] != each["words"].startswith("No:") for each in verdicts)
    return [each["words"] for each in verdicts]


def refusals_of(records, keys=KEYS):
    """By the records' names."""
    words = words_on(list(records.values()), keys=keys)
    return {name: each for name, each in zip(records, words, strict=True) if each.startswith("No:")}


def forged(record, forge):
    """A copy that `forge` has changed, and the site has signed again."""
    record = deepcopy(record)
    forge(record)
    record["signature"]["value"] = SigningKey(SIGNING_KEY).sign(canonical(record)).signature.hex()
    return record


def disturbed(size, **plan):
    """The record of one with forfeits, withdrawals, latecomers and corrections."""
    run = PureTournament(size, seed=size, **plan)
    run.start(run.random.sample(list(run.state.entrants), size))
    while not run.state.is_over:
        if run.random.random() < 4 / (size + len(run.state.matches)):
            run.disturb()
        else:
            run.play_one(forfeits=0.15)
    return run.record()


@cache
def records_of(name):
    """By size, and by whether it is on boards. Every third size is seeded."""
    largest = 16 if name == "round_robin" else 40
    records = {}
    for size in [*range(4, 12), *range(largest, 12, -5)]:
        for on_boards in (False, True):
            seeding = {"seeding": "rating"} if size % 3 == 0 and name != "round_robin" else {}
            records[size, on_boards] = disturbed(size, on_boards=on_boards, **seeding, **FORMATS[name])
    return records


def on_boards(size, **plan):
    return PureTournament(size, on_boards=True, **plan).start()


def correct(run, number, place):
    """The other side won."""
    match = run.state.matches[number, place]
    return run.do(boards.correct, Score(number, place, match.revision, match.result.scores[::-1]), "")


def first_round_played(run):
    while run.state.last_round == 1 or any(match.round == 1 for match in run.state.unfinished):
        match = run.state.unfinished[0]
        run.do(boards.enter_score, run.score_for(match))
    return run


def commit_with(record, event):
    return next(each["events"] for each in record["commits"] if any(own is event for own in each["events"]))


@pytest.mark.parametrize("name", FORMATS)
def test_every_sound_record_is_accepted(name):
    records = records_of(name)

    assert refusals_of(records) == {}
    for kind in ("corrected", "entered_late", "withdrew"):
        assert any(events_in(record, kind) for record in records.values())


def test_leagues_check_ins_awards_and_matches_moved_to_boards_are_accepted():
    records = {
        (name, size): disturbed(size, format=name, round_days=7)
        for name in ("swiss", "round_robin")
        for size in (5, 7, 9)
    }

    run = PureTournament(5, format="swiss", round_days=7).start()
    run.do(league.set_deadline, 0, 0).do(league.wait_for_opponent, 1, 0, run.state.sides[0][0], 0)
    records["deadline"] = run.do(league.close_round, 1).play_out().record()

    run = PureTournament(6, on_boards=True).do(entries.enter_named, [("named-a",), ("named-b",)], "0" * 64)
    run.commit([CheckInOpened(0)])
    run.do(entries.check_in_all, ["0", "1", "2", "3", "4", "named-a"]).do(entries.check_out, "1")
    run.do(decide.withdraw, "2").do(decide.enter, "2", "1" * 64, None)
    records["check-in"] = run.start().do(entries.enter_late, ("1",)).play_out().record()

    run = PureTournament(7, game="okey").start()
    run.do(boards.move_to_board, 1, 1, "").do(entries.enter_late, ("late",))
    records["moved"] = run.play_out().record()

    run = on_boards(10, game="okey")
    match = run.state.matches[1, 2]
    run.do(boards.claim_score, run.score_for(match), run.state.seating(match)[0])
    records["claimed"] = run.do(entries.enter_late, ("late",)).play_out().record()

    for rules in (2, UNSET):
        run = PureTournament(4, third_place=True)
        [created] = run.commits[0].events
        run.commits[0].events[0] = replace(created, terms=replace(created.terms, rules=rules))
        run.state = replace(run.state, terms=replace(created.terms, rules=rules))
        for match in run.start().state.unfinished:
            run.do(decide.award, 1, match.place, run.state.sides[match.sides[0]], "")
        records["awarded", rules] = run.play_out().record()

    records["cancelled"] = on_boards(6, format="swiss").do(decide.cancel, "").record()

    assert refusals_of(records) == {}


def test_the_tournaments_of_release_2_are_accepted():
    with ZipFile(release_2.STORED / "records.zip") as archive:
        stored = {name: json.decode(archive.read(name)) for name in archive.namelist()}
    records = {name: record for name, record in stored.items() if "tournament" in record}

    assert len(records) == 3
    assert refusals_of(records, [record["signature"]["key"] for record in records.values()]) == {}


def test_a_swiss_that_cannot_be_paired_again_ends_early():
    run = PureTournament(12, format="swiss", rounds=11).start()
    for player in "012345":
        run.do(decide.withdraw, player)

    assert run.play_out().state.last_round < 11
    assert refusals_of({"early": run.record()}) == {}


def swap_opponents(record):
    one, other = [each for each in events_in(record, "paired") if len(each["sides"]) > 1][-2:]
    one["sides"][0], other["sides"][-1] = other["sides"][-1], one["sides"][0]
    one["sides"].reverse()


def drop_a_pairing(record):
    last = events_in(record, "paired")[-1]
    commit_with(record, last).remove(last)


def add_a_pairing(record):
    last = events_in(record, "paired")[-1]
    commit_with(record, last).append(last | {"place": last["place"] + 1})


def undo_a_pairing(record):
    last = events_in(record, "paired")[-1]
    commit_with(record, last).extend(
        [{"type": "unpaired", "round": last["round"], "place": last["place"]}, last]
    )


def finish_before_the_last_pairings(record):
    last = events_in(record, "paired")[-1]
    events = commit_with(record, last)
    del record["commits"][[each["events"] for each in record["commits"]].index(events) + 1 : -1]
    events[events.index(last) :] = [{"type": "finished", "ranking": []}]


@pytest.mark.parametrize(
    "forge", [swap_opponents, drop_a_pairing, add_a_pairing, undo_a_pairing, finish_before_the_last_pairings]
)
def test_a_wrong_missing_or_extra_pairing_is_refused_though_the_site_signed_it(forge):
    records = [
        forged(records_of(name)[10, on_boards], forge) for name in FORMATS for on_boards in (False, True)
    ]

    assert set(words_on(records)) == {WRONG_PAIRINGS}


@pytest.mark.parametrize("module", [swiss, lives], ids=["swiss", "lives"])
def test_a_round_that_is_legal_and_not_the_best_matching_is_refused(module, monkeypatch):
    def second_best(nodes, weights):
        best = best_matching(nodes, weights)
        others = [
            best_matching(nodes, {each: weights[each] for each in weights if each != pair}) for pair in best
        ]
        return max(others, key=lambda pairs: sum(weights[pair] for pair in pairs))

    records = []
    for rounds_before in range(3):
        run = PureTournament(20, format=module.FORMAT.name)
        while run.state.last_round < rounds_before or len(run.state.unfinished) > 1:
            run.play_one() if run.state.sides else run.start()
        with monkeypatch.context() as patch:
            patch.setattr(module, "best_matching", second_best)
            run.play_one() if run.state.sides else run.start()
        records.append(run.play_out().record())

    assert words_on(records) == [WRONG_PAIRINGS] * 3


@pytest.mark.parametrize("name", ["knockout", "consolation", "swiss", "lives"])
def test_pairings_that_were_not_made_again_after_a_correction_or_a_late_entry_are_refused(name, monkeypatch):
    def records():
        corrected = correct(first_round_played(on_boards(8, format=name)), 1, 0)
        joined = on_boards(5, format=name).do(entries.enter_late, ("late",))
        return [run.do(decide.cancel, "").record() for run in (corrected, joined)]

    sound = records()
    monkeypatch.setattr(boards, "pair_again_after", lambda *_: [])
    monkeypatch.setattr(entries, "_taking", lambda *_: [])

    assert [each[:4] for each in words_on(sound)] == ["Yes:"] * 2
    assert words_on(records()) == [WRONG_PAIRINGS] * 2


def test_a_correction_or_a_latecomer_is_refused_once_it_is_too_late(monkeypatch):
    corrected, joined = on_boards(4).play_out(), first_round_played(on_boards(4))
    monkeypatch.setattr(boards, "pair_again_after", lambda *_: [])
    correct(corrected, 1, 0)
    joined.commit([EnteredLate(("late",))])

    assert words_on([corrected.record(), joined.do(decide.cancel, "").record()]) == [WRONG_PAIRINGS] * 2


def test_after_a_correction_of_the_final_the_last_ranking_counts():
    run = on_boards(4).play_out()
    run.record()
    record = correct(run, 2, 0).record()

    def keep_the_old_ranking(record):
        old, new = events_in(record, "finished")
        new.update(old)

    def drop_the_new_ranking(record):
        record["commits"][-2]["events"].pop()

    sound, *refused = words_on(
        [record, forged(record, keep_the_old_ranking), forged(record, drop_the_new_ranking)]
    )

    assert sound.startswith("Yes:")
    assert refused == [WRONG_RANKING] * 2


def test_each_other_forgery_is_refused_in_its_own_words():
    run = PureTournament(8, on_boards=True, seeding="rating").start(["3", "5"])
    record = correct(first_round_played(run), 1, 0).play_out().record()

    def changing(kind, **fields):
        return forged(record, lambda record: events_in(record, kind)[0].update(fields))

    def decide_twice(record):
        first = events_in(record, "decided")[0]
        commit_with(record, first).append(first)

    [drawn] = events_in(record, "drawn")
    [finished] = events_in(record, "finished")
    forgeries = [
        (changing("revealed"), None),
        (
            changing("created", commitment="0" * 64),
            "No: the revealed seed is not the one that the site committed to.",
        ),
        (changing("drawn", sides=drawn["sides"][::-1]), WRONG_DRAW),
        (changing("started", seeds=["5", "3"]), WRONG_DRAW),
        (changing("started", seeds=[first for [first] in drawn["sides"]]), WRONG_DRAW),
        (changing("decided", ranks=[1, 2], scores=[0, 5]), WRONG_RANKS),
        (changing("corrected", ranks=[1, 2], scores=[0, 5]), WRONG_RANKS),
        (changing("decided", how="played"), CHANGED_RESULT),
        (forged(record, decide_twice), CHANGED_RESULT),
        (changing("finished", ranking=[each | {"rank": 1} for each in finished["ranking"]]), WRONG_RANKING),
        (record | {"format": 2}, "No: this is not a record that the site signed."),
    ]

    refusals = refusals_of({n: record for n, (record, _) in enumerate(forgeries)})

    assert refusals == {n: words for n, (_, words) in enumerate(forgeries) if words}


def test_the_verdict_says_what_was_checked_and_how_many_results_nothing_can_prove():
    online = PureTournament(4).start().play_out()
    one_board = PureTournament(4).start().do(boards.move_to_board, 1, 0, "").play_out()
    runs = [online, one_board, on_boards(4).play_out(), PureTournament(4).do(decide.cancel, "")]
    own = online.state.entrants["0"]
    notes = {"player": "0", "commitment": online.state.commitment, "contribution": own.contribution}
    checked = (
        "Yes: the draw follows from the committed seed and your own contribution. "
        "The pairings follow from the draw and the results, and the ranking from the results."
    )

    assert words_on([run.record() for run in runs], notes) == [
        checked,
        f"{checked} 1 result was reported from a real board, and no record can prove it.",
        f"{checked} 3 results were reported from real boards, and no record can prove them.",
        "It was cancelled before any draw was made.",
    ]
    assert words_on([online.record()], notes | {"contribution": "0" * 64}) == [
        "No: your contribution to the draw was not the one that this browser made."
    ]


def test_the_cheapest_matching_is_the_one_that_rustworkx_finds():
    luck = random.Random(0)
    graphs, expected = [], []
    for salt in range(200):
        nodes = list(range(2 * luck.randint(1, 16)))
        density = luck.choice([0.15, 0.4, 1])
        scores = [luck.randrange(8) for _ in nodes]  # groups of odd size make blossoms
        weights = {
            (one, other): weight_of((scores[one] - scores[other]) ** 2, str(salt), one, other)
            for one, other in combinations(nodes, 2)
            if luck.random() < density
        }
        costs = {frozenset(pair): str(2**66 - weight) for pair, weight in weights.items()}
        graphs.append([[costs.get(frozenset((one, other))) for other in nodes] for one in nodes])
        best = sorted(map(list, best_matching(nodes, weights)))
        expected.append(best if 2 * len(best) == len(nodes) else None)

    assert None in expected
    assert evaluate(MATCHINGS, graphs) == expected
