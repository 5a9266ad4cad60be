"""The browser's copy of the rules, against the referees' own states."""

import json

from msgspec import Raw, convert
from msgspec.json import encode

from kahvehane.config import installed
from kahvehane.log.upcast import read_events
from kahvehane.table.commands import Return
from kahvehane.table.draft import fold
from kahvehane.table.events import is_lifecycle
from kahvehane.table.state import opened
from kahvehane_okey.rules import OKEY, Leave
from kahvehane_tavla.rules.backgammon import BACKGAMMON
from tests.support import node
from tests.support.new_records import new_records
from tests.support.offline_table import OfflineTable
from tests.support.release import logs

FOLLOW = """async (games) => {
    const { evolve } = await import("./common/lifecycle.js");
    const { TAVLA } = await import("./tavla/match.js");
    const { BACKGAMMON } = await import("./backgammon/match.js");
    const { followSight, newFelt, OKEY_EVENTS } = await import("./okey/sight.js");
    return games.map(({ game, seat, events }) => {
        const { length, points, ...rules } = events[0].setup.options;
        const ruleset = { tavla: TAVLA, backgammon: BACKGAMMON }[game];
        const [follow, known] = ruleset ? [ruleset.follow, ruleset.events] : [followSight, OKEY_EVENTS];
        let view = ruleset ? ruleset.start(length, rules) : { felt: newFelt({ points }), seat, rack: [] };
        let table = {};
        return events.map((event) => {
            const changed = evolve(table, event);
            if (changed) return (table = changed);
            return known.includes(event.type) ? (view = follow(view, event)) : event.type;
        });
    });
}"""


def recorded_games():
    """Each as its game, and its events as they are stored."""
    returned = OfflineTable(OKEY).play(turns=3)
    for command in (Leave(), Return()):
        returned.send(returned.table.turn.seat, command)
    with_the_cube = [OfflineTable(BACKGAMMON, seed, length=7).play().commits for seed in range(4)]
    for commits in (*logs().values(), returned.commits, *with_the_cube):
        yield commits[0].table.split("-")[1], [each.event for commit in commits for each in commit.events]
    for record in new_records().values():
        events = [each["event"] for commit in record["commits"] for each in commit["events"]]
        yield record["game"], [Raw(json.dumps(event)) for event in events]


def test_the_browser_and_the_referee_agree_after_every_event_of_every_recorded_game():
    games = [(name, [0, 1, None][n % 3], stored) for n, (name, stored) in enumerate(recorded_games())]
    asked = [{"game": name, "seat": seat, "events": stored} for name, seat, stored in games]

    followed = node.evaluate(FOLLOW, json.loads(encode(asked)))

    for (name, seat, stored), in_the_browser in zip(games, followed, strict=True):
        game = installed.game(name)
        events = read_events(game, stored)
        table, state = opened(events[0]), game.start(events[0].setup)
        for event, shown in zip(events, in_the_browser, strict=True):
            table, state = fold(game, table, state, [event])
            due = table if is_lifecycle(event) else game.view(state, seat)
            assert convert(shown, type(due)) == due, event
