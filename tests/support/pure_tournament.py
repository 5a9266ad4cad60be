"""A tournament with no servers: the service's own decisions, with results in the test's hands."""

import random

from msgspec import json

from kahvehane.contracts.tournaments import Plan
from kahvehane.records.signing import signed
from kahvehane.records.tournament import TournamentCommit, TournamentRecord
from kahvehane.refusal import Refused
from kahvehane.tournament import boards, decide, entries, league
from kahvehane.tournament.boards import Score
from kahvehane.tournament.draft import Draft
from kahvehane.tournament.events import Created, Decided, Revealed
from kahvehane.tournament.evolve import created
from kahvehane.tournament.lengths import length_of
from kahvehane_dice.rules import commitment, draw
from kahvehane_tournaments.creating import terms_of
from tests.support.offline_table import SIGNING_KEY


class PureTournament:
    """Its players are "0", "1" and so on, and each even one is the next one's partner if pairs enter."""

    def __init__(self, players, seed=0, game="tavla", organiser="organiser", club=None, **plan):
        self.random = random.Random(seed)
        self._seed = self.random.randbytes(32)
        terms = terms_of(Plan(name="Test", game=game, **plan), organiser, 0, club, 1)
        first = Created("a" * 20, terms, commitment(self._seed), "key")
        self.state, self.commits = created(first), []
        self.commit([first])
        for n in range(players):
            partner = str(n ^ 1) if terms.side_size == 2 else None
            self.do(decide.enter, str(n), self.random.randbytes(32).hex(), partner)

    def do(self, decision, *arguments):
        self.commit(decision(self.state, *arguments))
        return self

    def start(self, ranked=()):
        return self.do(decide.start_on_time, ranked)

    def play_one(self, forfeits=0.0):
        match = self.random.choice(self.state.unfinished)
        if match.board:
            self.do(boards.enter_score, self.score_for(match))
            return
        for player in self.state.seating(match) if match.is_waiting else ():
            self.do(league.wait_for_opponent, *match.key, player, 0)
        came = [
            side for side in match.sides if not self.state.is_out(side) and self.random.random() >= forfeits
        ]
        self.random.shuffle(came)
        ranks = tuple(came.index(side) + 1 if side in came else None for side in match.sides)
        scores = (
            tuple(5 if rank == 1 else self.random.randrange(5) for rank in ranks) if len(came) > 1 else ()
        )
        self.commit(
            [Decided(match.round, match.place, "played" if scores else "forfeit", ranks, scores, "0" * 64)]
        )

    def score_for(self, match):
        """One that a match on a real board could end on."""
        length = length_of(self.state, match)
        scores = [length, *(self.random.randrange(length) for _ in match.sides[1:])]
        self.random.shuffle(scores)
        return Score(*match.key, match.revision, tuple(scores))

    def disturb(self):
        """Somebody withdraws or comes late, or a result is corrected. Returns the refusal's code, if any."""
        state = self.state
        latecomers = tuple(f"named-{len(state.sides)}-{n}" for n in range(state.terms.side_size))
        correctable = [each for each in state.matches.values() if boards.is_correctable(each)]
        choices = [(entries.enter_late, latecomers)] * 2
        choices += [(decide.withdraw, self.random.choice(list(state.entrants)))]
        for match in correctable[-2:] + correctable[:1]:
            choices.append((boards.correct, self.score_for(match), ""))
        try:
            self.do(*self.random.choice(choices))
        except Refused as refused:
            return refused.code
        return None

    def play_out(self, forfeits=0.0):
        while not self.state.is_over:
            self.play_one(forfeits)
        return self

    def record(self):
        if not self.state.seed:
            self.commit([Revealed(self._seed.hex())])
        return json.decode(json.encode(signed(TournamentRecord(1, self.state.id, self.commits), SIGNING_KEY)))

    def commit(self, events):
        draft = Draft(self.state)
        draft.add(events)
        if luck := draft.luck:
            contributions = decide.contributions_to(draft.tournament)
            draft.receive(draw(self._seed, self.state.id, contributions, luck.label, luck.bounds))
        self.state = draft.tournament
        if draft.events:
            self.commits.append(TournamentCommit(len(self.commits) + 1, 0, draft.events))


FORMATS = {
    "knockout": {"third_place": True},
    "round_robin": {"format": "round_robin"},
    "swiss": {"format": "swiss"},
    "lives": {"format": "lives"},
    "three_lives": {"format": "lives", "lives": 3},
    "consolation": {"format": "consolation", "third_place": True},
    "groups": {"format": "groups", "third_place": True},
    "large_groups": {"format": "groups", "group_size": 6},
    "by_tables": {"game": "okey"},
    "swiss_by_tables": {"game": "yuzbir", "format": "swiss", "options": {"hands": 3}},
    "swiss_of_pairs": {"game": "okey", "format": "swiss", "options": {"partners": True}},
    "pairs": {"game": "yuzbir", "options": {"partners": True}},
}


def events_in(record, kind):
    return [event for commit in record["commits"] for event in commit["events"] if event["type"] == kind]
