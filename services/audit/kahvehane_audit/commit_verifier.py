"""Verifies commits. It works out the command behind each, decides it again, and compares the events.

So a record is checked by the same rules that made it, and there is no second copy of them to keep in step.
"""

import re
from itertools import takewhile, zip_longest
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from kahvehane.log.commit import audience_of
from kahvehane.records.table import RecordedCommit
from kahvehane.refusal import Refused
from kahvehane.table import decide
from kahvehane.table.commands import Cancel, Contribute, Ready, Return, Start
from kahvehane.table.decide import HOST, Events
from kahvehane.table.draft import Draft
from kahvehane.table.events import (
    Contributed,
    Ended,
    Event,
    Opened,
    PlaceChosen,
    Readied,
    RematchOffered,
    Restored,
    Returned,
    Revealed,
    Seated,
    Setup,
    StoodIn,
    StoodUp,
    TimeCharged,
    TurnBegan,
    Uninvited,
    is_lifecycle,
)
from kahvehane.table.game import AnyGame
from kahvehane.table.ids import TableId
from kahvehane.table.state import Table
from kahvehane.table.timing import Moment
from kahvehane.table.versions import knows_rules
from kahvehane.table.withdrawal import withdraw
from kahvehane_audit.faults import Fault, difference
from kahvehane_dice.rules import commitment, draw


class CommitVerifier:
    """Checks one table's commits, in order."""

    table: Table
    state: Any

    def __init__(self, game: AnyGame, seed: str | None) -> None:
        """Without the seed, as at a table still in play, the luck is taken as it is recorded."""
        self.version = 0
        self._game = game
        self._seed = None if seed is None else _from_hex(seed, "the seed")
        self._time = 0

    def follow(self, commit: RecordedCommit[Event]) -> None:
        """Raises the first `Fault`, with its turn."""
        try:
            draft = self._decided_again(commit)
        except Refused as refused:
            raise Fault("move", f"{refused.detail} ({refused.code})", self._turn) from None
        except Fault as fault:
            raise Fault(fault.kind, fault.detail, fault.turn or self._turn) from None
        self.table = draft.table
        self.state = draft.state
        self.version = commit.version
        self._time = commit.time

    @property
    def _turn(self) -> int:
        return self.table.turns if self.version else 0

    def _decided_again(self, commit: RecordedCommit[Event]) -> Draft:
        events = [each.event for each in commit.events]
        if commit.version != self.version + 1:
            raise Fault("order", f"commit {commit.version} stands where commit {self.version + 1} should")
        if not events:
            raise Fault("order", f"commit {commit.version} is empty")
        if commit.time < self._time:
            raise Fault("clock", f"time runs backwards, from {self._time} to {commit.time}")
        now = Moment(commit.time, self._stopped(events))
        if self.version:
            draft = Draft(self._game, self.table, self.state, now)
            draft.add(self._cause(events, now))
        else:
            draft = self._opening(events, now)
        by_luck = self._add_luck(draft, events)
        if draft.events != events:
            n, due, found = next(
                (n, *pair) for n, pair in enumerate(zip_longest(draft.events, events)) if pair[0] != pair[1]
            )
            raise difference(due, found, n in by_luck, draft.table.turns if n in by_luck else 0)
        for each in commit.events:
            if each.to != audience_of(self._game, each.event):
                raise Fault("secrecy", f"{to_builtins(each.event)['type']} was shown to {each.to}")
        return draft

    def _add_luck(self, draft: Draft, events: list[Event]) -> list[int]:
        """Returns the places of the events that it gave."""
        places: list[int] = []
        while luck := draft.luck:
            start = len(draft.events)
            if self._seed is None:
                given: Events = list(takewhile(lambda event: not is_lifecycle(event), events[start:]))
                if not given:
                    raise Fault("luck", f"{luck.label} is missing")
            else:
                numbers = draw(self._seed, draft.table.id, draft.table.contributions, luck.label, luck.bounds)
                given = self._game.receive(draft.state, numbers)
            places += range(start, start + len(given))
            draft.add(given)
        return places

    def _stopped(self, events: list[Event]) -> int:
        """How long the site's clock had stood still. Nothing but the commit itself can say."""
        for event in reversed(events):
            if isinstance(event, TurnBegan):
                return event.stopped
            if isinstance(event, TimeCharged) and self.version and self.table.turn:
                return self.table.turn.stopped + event.stopped
        return 0

    def _opening(self, events: list[Event], now: Moment) -> Draft:
        opened = events[0]
        if not isinstance(opened, Opened):
            raise Fault("order", "the table does not begin with its opening")
        if self._seed is not None and commitment(self._seed) != opened.commitment:
            raise Fault("seed", "the revealed seed is not the one that was committed to")
        game = self._game
        if not _is_setup_of(game, opened.setup) or TableId.parse(opened.table).game != game.name:
            raise Fault("setup", f"this is no setup of {game.name}")
        draft = Draft.opening(game, opened, now)
        for event in events:
            if isinstance(event, Seated) and not event.computer:
                draft.add(decide.sit(draft.table, event.player))
        return draft

    def _cause(self, events: list[Event], now: Moment) -> Events:
        """What the referee's first step must have been, if the commit's first event is to be explained."""
        table = self.table
        first = events[0]
        if isinstance(first, Restored) and not table.outcome:
            return [first]
        if due := decide.due(self._game, table, self.state, now):
            if type(due[0]) is not type(first):
                raise Fault("clock", f"this came at {now.time}, when the time was already up")
            return due
        if isinstance(first, StoodUp | Uninvited):
            return withdraw(self._game, table, self.state, first.player)
        if isinstance(first, StoodIn) and not table.round and 0 <= first.seat < len(table.seats):
            return withdraw(self._game, table, self.state, table.seats[first.seat].player)
        if not is_lifecycle(first) or isinstance(first, Returned | StoodIn):
            return self._move(events)
        if isinstance(first, Seated) and len(events) > 1 and isinstance(events[1], PlaceChosen):
            return decide.sit_at(table, first.player, events[1].place)
        if isinstance(first, PlaceChosen) and 0 <= first.seat < len(table.seats):
            return decide.sit_at(table, table.seats[first.seat].player, first.place)
        if isinstance(first, Seated):
            return self._order(HOST, Start()) if first.computer else decide.sit(table, first.player)
        if isinstance(first, Contributed):
            _from_hex(first.contribution, "a contribution")
            return self._order(first.seat, Contribute(first.contribution))
        if isinstance(first, Readied):
            return self._order(first.seat, Ready(table.round))
        if isinstance(first, Ended) and first.outcome.reason == "cancelled":
            return decide.call_off(table) or self._order(HOST, Cancel())
        if isinstance(first, Ended) and first.outcome.reason == "declined":
            return decide.decline(
                table, next((each for each in table.invited if table.seat_of(each) is None), "")
            )
        if isinstance(first, Revealed) and table.awaits_reveal and self._seed is not None:
            return [Revealed(self._seed.hex())]
        return [first] if isinstance(first, RematchOffered) and table.outcome else []

    def _move(self, events: list[Event]) -> Events:
        """A person who is back says so first, and a move may follow."""
        first = events[0]
        table = self.table
        is_back = isinstance(first, Returned)
        asked = (
            self._game.command_behind(events[is_back], self.state, table.round, table.turns)
            if len(events) > is_back
            else None
        )
        if isinstance(first, Returned):
            return self._order(first.seat, asked[1] if asked else Return())
        if not asked:
            return []
        seat, command = asked
        if 0 <= seat < len(table.seats) and table.seats[seat].held_by_computer:
            return decide.decide_for_computer(self._game, table, self.state, seat, command)
        return self._order(seat, command)

    def _order(self, seat: int, command: Any) -> Events:
        if not 0 <= seat < len(self.table.seats):
            raise Fault("move", f"nobody sits in seat {seat}")
        return decide.decide(self._game, self.table, self.state, seat, command)


def _is_setup_of(game: AnyGame, setup: Setup) -> bool:
    if not knows_rules(game, setup):
        return False
    usual = game.setup(setup.options, game.settings_type(), setup.level if setup.practice else None)
    # An option that was added after the table opened is not among its own, and has its default.
    if usual.options | setup.options != usual.options:
        return False
    # Times are the operator's to set, the versions the referee's, and the rest of these the host's.
    chosen = (
        "options",
        "timing",
        "rules",
        "lifecycle",
        "rating_pool",
        "friendly",
        "listed",
        "challenge",
        "tournament",
        "patient",
        "room",
    )
    return replace(usual, **{name: getattr(setup, name) for name in chosen}) == setup


def _from_hex(text: str, what: str) -> bytes:
    if not re.fullmatch("[0-9a-f]{64}", text):
        raise Fault("seed", f"{what} is not 64 hex digits")
    return bytes.fromhex(text)
