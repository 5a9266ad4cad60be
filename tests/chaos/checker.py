"""The promises, each held against the clients' history. tests/rules/test_checker.py breaks them in turn."""

from collections import Counter
from itertools import pairwise

from kahvehane.config import installed
from kahvehane.log.fold import replay
from kahvehane.records.table import recorded
from kahvehane.table.commands import TurnCommand
from kahvehane.table.ids import TableId
from kahvehane_okey.rules.events import Discarded
from kahvehane_okey.rules.yuzbir.events import TileDiscarded


def violations(history, logs, results, matches_counted, guests=frozenset()):
    """`logs` goes by table, `results` is the stream, and `matches_counted` goes by player and game."""
    for table, known in history.tables.items():
        for kind, detail in _at_table(table, known, logs.get(table, [])):
            yield kind, f"{table}: {detail}"
    announced = Counter(result.table for result in results)
    for table in history.tables:
        if announced[table] != 1:
            yield (
                "counted twice" if announced[table] else "stuck",
                f"{table}: it has {announced[table]} results",
            )
    played = Counter(
        (seat.player, "tavla")
        for result in {each.table: each for each in results}.values()
        if "-tavla-live-" in result.table and result.outcome.ranks
        if guests.isdisjoint(seat.player for seat in result.seats)  # a match with a guest does not count
        for seat in result.seats
    )
    for key in played.keys() | matches_counted.keys():
        if played[key] != matches_counted.get(key, 0):
            yield (
                "counted twice",
                f"{key} played {played[key]} matches, and has {matches_counted.get(key, 0)}",
            )


def _at_table(table, known, commits):
    game = installed.game(TableId.parse(table).game)
    if not commits:
        yield "lost", "the table is not in the log"
        return
    if [commit.version for commit in commits] != list(range(1, len(commits) + 1)):
        yield "forked", "its versions do not count up by one"
    states = list(replay(game, commits))
    stored = list(_moves(game, commits, states))
    for move in known.acknowledged:
        if (times := stored.count(tuple(move))) != 1:
            yield "doubled" if times else "lost", f"{move} is in the log {times} times"
    for cause, times in Counter(commit.cause for commit in commits if commit.cause).items():
        if times > 1:
            yield "doubled", f"{cause} made {times} commits"
    for version, seat, view in known.seen:
        logged = game.view(states[version - 1].state, seat) if version <= len(states) else None
        if view != logged:
            is_roll = logged and getattr(view, "dice", None) != getattr(logged, "dice", None)
            yield "changed roll" if is_roll else "forked", f"seat {seat} saw another version {version}"
    end = states[-1].table
    events = [each.event for commit in commits for each in recorded(game, commit).events]
    played_for = any(isinstance(event, Discarded | TileDiscarded) and event.automatic for event in events)
    if played_for or (end.outcome and end.outcome.reason in ("timeout", "no_show")):
        yield "lost on time", "a player who never thinks for long ran out of time"
    if not end.seed:
        yield "stuck", f"it is {end.phase}, and not revealed"


def _moves(game, commits, states):
    for (before, _), (_, commit) in pairwise(zip(states, commits, strict=True)):
        first = recorded(game, commit).events[0].event
        asked = game.command_behind(first, before.state, before.table.round, before.table.turns)
        if asked and isinstance(asked[1], TurnCommand):
            yield asked
