"""The one path by which a tournament changes: read, decide, append, and start again if somebody was first."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from functools import reduce
from typing import NamedTuple
from weakref import WeakValueDictionary

from msgspec import DecodeError
from prometheus_client import Counter

from kahvehane.contracts.dice import DRAW, Draw, Draws
from kahvehane.log.playtime import wall_time
from kahvehane.log.streams import Conflict
from kahvehane.log.tournaments import FORMAT, StoredCommit, TournamentLog, no_such_tournament
from kahvehane.messaging.bus import Bus
from kahvehane.telemetry.metrics import registry_of
from kahvehane.tournament.decide import Events, contributions_to
from kahvehane.tournament.draft import Draft
from kahvehane.tournament.events import Created, Started
from kahvehane.tournament.evolve import created, evolve
from kahvehane.tournament.state import Tournament

CACHED = 500

EVENTS = Counter(
    "kahvehane_tournament_events_total",
    "Events stored in tournaments",
    ["type"],
    registry=registry_of("tournaments"),
)
for _type in ("created", "entered", "decided", "finished", "cancelled"):
    EVENTS.labels(_type)


class DamagedLog(Exception):
    """A tournament's commits cannot be folded. `kahvehane audit` says what is wrong with them."""


class Loaded(NamedTuple):
    sequence: int
    version: int
    tournament: Tournament
    at: int
    """The wall time of its last commit."""
    started_at: int | None = None

    def after(self, sequence: int, commit: StoredCommit, tournament: Tournament) -> "Loaded":
        starts = any(isinstance(event, Started) for event in commit.events)
        terms = tournament.terms
        # An evening on real boards may be entered afterwards.
        began = min(commit.at, terms.starts_at) if terms.on_boards else commit.at
        return Loaded(sequence, commit.version, tournament, commit.at, began if starts else self.started_at)


class TournamentRepository:
    """Folds tournaments from their log, with a cache, and appends their commits."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self.log = TournamentLog(bus)
        self._cache: OrderedDict[str, Loaded] = OrderedDict()
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def read(self, tournament_id: str) -> Loaded:
        loaded = self._cache.get(tournament_id)
        try:
            async for sequence, commit in self.log.after(loaded.sequence if loaded else 0, tournament_id):
                first = commit.events[0]
                before = Loaded(0, 0, created(first), at=0) if isinstance(first, Created) else loaded
                if not before:
                    raise DamagedLog(f"{tournament_id} does not begin with its creation")
                loaded = before.after(sequence, commit, reduce(evolve, commit.events, before.tournament))
        except (DecodeError, LookupError) as fault:
            raise DamagedLog(f"{tournament_id}: {fault!r}") from fault
        if not loaded:
            raise no_such_tournament()
        return self._remember(loaded)

    async def create(self, event: Created) -> Loaded:
        """Write its first commit, unless it has one."""
        try:
            return await self._commit(Loaded(0, 0, created(event), at=0), [event])
        except Conflict:
            return await self.read(event.tournament)

    async def change(self, tournament_id: str, decision: Callable[[Tournament], Events]) -> Loaded:
        async with self._locks.setdefault(tournament_id, asyncio.Lock()):
            while True:
                before = await self.read(tournament_id)
                if not (events := decision(before.tournament)):
                    return before
                try:
                    return await self._commit(before, events)
                except Conflict:
                    continue

    async def _commit(self, before: Loaded, events: Events) -> Loaded:
        draft = Draft(before.tournament)
        draft.add(events)
        if luck := draft.luck:
            tournament = draft.tournament
            draw = Draw(tournament.id, contributions_to(tournament), luck.label, luck.bounds)
            [numbers] = await DRAW.ask(self._bus, Draws(tournament.key, [draw]))
            draft.receive(numbers)
        commit = StoredCommit(FORMAT, draft.tournament.id, before.version + 1, wall_time(), draft.events)
        sequence = await self.log.append(commit, before.sequence)
        for event in draft.events:
            EVENTS.labels(event.__struct_config__.tag).inc()
        return self._remember(before.after(sequence, commit, draft.tournament))

    def _remember(self, loaded: Loaded) -> Loaded:
        tournament_id = loaded.tournament.id
        self._cache[tournament_id] = max(
            self._cache.pop(tournament_id, loaded), loaded, key=lambda each: each.version
        )
        if len(self._cache) > CACHED:
            self._cache.popitem(last=False)
        return loaded
