"""The browser against a later server and release 1's records, and a browser that is too old."""

import json

from playwright.async_api import expect

from kahvehane_tavla.rules import ResignMatch
from tests.support.forgeries import KEYS
from tests.support.new_records import new_records
from tests.support.release import EXPECTED, records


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


async def test_a_browser_that_lacks_a_feature_is_told_which_versions_work(person):
    at = await person("/help")
    await expect(at["#old-browser"]).to_have_count(0)

    await at.page.add_init_script("CSS.supports = (condition) => !condition.includes('&')")
    await at.page.reload()

    await expect(at["#old-browser"]).to_contain_text("iOS 16.5")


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
