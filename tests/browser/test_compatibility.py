"""The browser against the referees' own states, a later server, and release 1's records."""

import json

from msgspec import Raw, convert
from msgspec.json import encode
from playwright.async_api import expect

from kahvehane import installed
from kahvehane.log.upcast import read_events
from kahvehane.table.commands import Return
from kahvehane.table.draft import fold
from kahvehane.table.events import is_lifecycle
from kahvehane.table.state import opened
from kahvehane_okey.rules import OKEY, Leave
from kahvehane_tavla.rules import ResignMatch
from kahvehane_tavla.rules.backgammon import BACKGAMMON
from tests.support.forgeries import KEYS
from tests.support.new_records import new_records
from tests.support.offline_table import OfflineTable
from tests.support.release import EXPECTED, logs, records

FOLLOW = """async (text) => {
    const { evolve } = await import("/static/common/lifecycle.js");
    const { TAVLA } = await import("/static/tavla/match.js");
    const { BACKGAMMON } = await import("/static/backgammon/match.js");
    const { followSight, newFelt, OKEY_EVENTS } = await import("/static/okey/sight.js");
    const { game, seat, events } = JSON.parse(text);
    const { length, points } = events[0].setup.options;
    const ruleset = { tavla: TAVLA, backgammon: BACKGAMMON }[game];
    const [follow, known] = ruleset ? [ruleset.follow, ruleset.events] : [followSight, OKEY_EVENTS];
    let view = ruleset ? ruleset.start(length) : { felt: newFelt({ points }), seat, rack: [] };
    let table = {};
    return JSON.stringify(events.map((event) => {
        const changed = evolve(table, event);
        if (changed) return (table = changed);
        return known.includes(event.type) ? (view = follow(view, event)) : `unknown: ${event.type}`;
    }));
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


async def test_the_browser_and_the_referee_agree_after_every_event_of_every_recorded_game(person):
    page = (await person("/help")).page
    for n, (name, stored) in enumerate(recorded_games()):
        game, seat = installed.game(name), [0, 1, None][n % 3]
        asked = encode({"game": name, "seat": seat, "events": stored}).decode()
        in_the_browser = json.loads(await page.evaluate(FOLLOW, asked))

        events = read_events(game, stored)
        table, state = opened(events[0]), game.start(events[0].setup)
        for event, shown in zip(events, in_the_browser, strict=True):
            table, state = fold(game, table, state, [event])
            due = table if is_lifecycle(event) else game.view(state, seat)
            assert convert(shown, type(due)) == due, event


async def test_the_page_skips_a_later_frame_and_fetches_a_view_for_a_later_event(
    site, players, seats, person
):
    at = await person("/", client=players[0])
    asked = []

    def relay(socket):
        server = socket.connect_to_server()

        def to_server(text):
            asked.append(json.loads(text)["type"])
            server.send(text)

        def to_page(text):
            frame = json.loads(text.replace('"resigned"', '"adjudicated"'))
            socket.send(json.dumps({"type": "applause", "version": frame.get("version", 0) + 1}))
            if frame["type"] == "commit":
                frame["events"] = [{"type": "called_off"}]
            socket.send(json.dumps(frame))

        socket.on_message(to_server)
        server.on_message(to_page)

    await at.page.route_web_socket("**/socket*", relay)
    await at.page.goto(f"/t/{seats[0].table.id}")
    await expect(at["body"]).to_have_attribute("data-phase", "playing")
    assert asked == []

    await seats[1].send(ResignMatch())

    await expect(at["#ending-title"]).to_have_text("Maçı kazandın!")
    await expect(at["#ending-detail"]).to_have_text("")
    assert "sync" in asked


async def test_a_saved_verifier_accepts_old_records_and_new_ones(site, person, tmp_path):
    at = await person("/help")
    saved = tmp_path / "verifier.html"
    saved.write_bytes(await (await at.page.request.get("/verifier.html")).body())
    (tmp_path / "keys.json").write_text(
        json.dumps({"keys": [*EXPECTED["answers"]["/api/keys"]["keys"], *KEYS]})
    )
    files = records() | {name: json.dumps(record).encode() for name, record in new_records().items()}

    for name, data in files.items():
        await at.page.goto(saved.as_uri())
        await at["#keys"].set_input_files(tmp_path / "keys.json")
        await at["#record"].set_input_files({"name": name, "mimeType": "application/json", "buffer": data})
        await expect(at[".verdict"], name).to_have_attribute("data-verdict", "yes")
