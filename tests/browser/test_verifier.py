"""The verifier must be able to say no. Here the server is made to lie in the record that it serves."""

import copy
import hashlib
import json

import pytest
from msgspec import json as fast_json
from playwright.async_api import expect

from kahvehane.table.commands import Contribute
from kahvehane_dice.rules import draw
from kahvehane_tavla.rules import TAVLA, ResignMatch
from tests.support.browsing import Person
from tests.support.playing import play_turn

OTHER = "ab" * 32


def roll_events(record):
    return [
        each["event"] for commit in record["commits"] for each in commit["events"] if "dice" in each["event"]
    ]


def forged(record, **changes):
    """A record that agrees with itself in every way, built on other terms."""
    record = copy.deepcopy(record)
    terms = record["fairness"]
    terms |= changes
    seed = bytes.fromhex(terms["seed"])
    terms["commitment"] = hashlib.sha256(seed).hexdigest()
    for n, event in enumerate(roll_events(record)):
        numbers = draw(seed, terms["table"], terms["contributions"], f"roll:{n}", (6, 6))
        event["dice"] = terms["rolls"][n] = [number + 1 for number in numbers]
    return record


def altered(record, change):
    record = copy.deepcopy(record)
    change(record)
    return record


def turn_die(dice):
    dice[0] = dice[0] % 6 + 1


def throw_again(record):
    record["commits"][-1]["events"].append({"event": {"type": "rolled", "seat": 0, "dice": [1, 1]}})
    record["fairness"]["rolls"].append([1, 1])


async def finished(opposite, players, **options):
    white, black = await opposite(**options)
    await expect(white[".roll-name"]).to_be_visible()
    await black.send(ResignMatch())
    return white, json.loads(await players[0].record(black.table.id))


async def change_notes(white, table, change):
    await white.page.evaluate(
        """async (table) => {
            const notes = await (await import("/static/fairness/notes.js")).notesOn(table);
            %s;
            const opening = indexedDB.open("kahvehane");
            await new Promise((done) => (opening.onsuccess = done));
            const writing = opening.result.transaction("notes", "readwrite");
            writing.objectStore("notes").put(notes, table);
            await new Promise((done) => (writing.oncomplete = done));
        }""".replace("%s", change),
        table,
    )


async def test_each_kind_of_lie_gets_a_no_that_names_it(opposite, players):
    white, record = await finished(opposite, players)
    mine, theirs = record["fairness"]["contributions"]
    lies = [
        (altered(record, lambda r: turn_die(r["fairness"]["rolls"][0])), "1. hamlenin zarı"),
        (altered(record, lambda r: turn_die(roll_events(r)[0]["dice"])), "1. hamlenin zarı"),
        (altered(record, lambda r: r["fairness"].update(seed=OTHER)), "açıklanan tohum"),
        (
            altered(record, lambda r: (r["fairness"]["rolls"].clear(), r["commits"].clear())),
            "sana gösterilen",
        ),
        (altered(record, lambda r: r["seats"][1].update(computer=True)), "bilgisayarın"),
        (altered(record, lambda r: r["fairness"].pop("seed")), "eksiksiz kaydı değil"),
        (forged(altered(record, throw_again)), "kurallara uymayan"),
        (forged(record, seed=OTHER), "kayıttaki taahhüt"),
        (forged(record, table="0-tavla-live-" + "a" * 20), "kayıttaki masa"),
        (forged(record, contributions=[OTHER, theirs]), "tarayıcının verdiği katkı"),
        (forged(record, contributions=[theirs, mine]), "tarayıcının verdiği katkı"),
        (forged(record, contributions=[mine, theirs, OTHER]), "tam birer katkı"),
    ]

    assert (await white.verdict(on=record))[0] == "yes"
    await expect(white[".confirmed"]).to_contain_text("Sonuç: Maçı")
    for lie, words in lies:
        verdict, report = await white.verdict(on=lie)
        assert (verdict, words in report) == ("no", True), report


async def test_a_seat_that_the_browser_saw_start_with_the_computer_must_not_contribute(opposite, players):
    white, record = await finished(opposite, players)
    table = record["table"]

    await change_notes(white, table, "notes.computers = [1]")
    assert (await white.verdict(on=record))[1].startswith("Hayır: bilgisayarın")


@pytest.mark.parametrize(
    ("lie", "words"),
    [
        (lambda view: turn_die(view["game"]["dice"]), "sana gösterilen zar"),
        (lambda view: view["table"]["turn"].update(number=1), "sana gösterilen zar"),
        (lambda view: view.update(seat=1), "başka bir yer"),
    ],
    ids=["other dice", "another turn's number", "the other seat"],
)
async def test_a_lie_told_during_play_counts_against_a_sound_record(opposite, players, lie, words):
    white, black = await opposite()
    async with players[0].connect(black.table.id, TAVLA) as also_white:
        for _ in range(2):
            await play_turn((also_white, black))
    view = json.loads(fast_json.encode(await players[0].view(black.table.id)))
    lie(view)
    lying = Person(await white.page.context.new_page(), touch=False)
    await lying.page.route_web_socket("**/socket*", lambda socket: socket.send(json.dumps(view)))
    await lying.page.goto(white.page.url)
    await expect(lying["body"]).to_have_attribute("data-phase", "playing")

    await black.send(ResignMatch())

    verdict, report = await white.verdict()
    assert (verdict, words in report) == ("no", True), report


async def test_a_spectator_and_a_second_device_check_the_record_alone_and_say_so(players, person):
    table = await players[0].host("tavla")
    async with players[0].connect(table, TAVLA, contribute=False) as first_device:
        await first_device.send(Contribute(OTHER))
        second_device = await person(f"/t/{table}", client=players[0])
        await expect(second_device["body"]).to_have_attribute("data-phase", "waiting")
        await players[1].join(table)
        async with players[1].connect(table, TAVLA) as black:
            await black.until(lambda: black.table.round)
            await black.send(ResignMatch())

    for who, words in [
        (second_device, "başka bir cihaz"),
        (await person(f"/t/{table}"), "saklanmış bir şey"),
    ]:
        verdict, report = await who.verdict()
        assert (verdict, words in report, "yalnızca kayıt" in report) == ("yes", True, True)
        assert "Safari" in report


async def test_two_tabs_make_one_contribution(players, person):
    table = await players[0].host("tavla")
    one = await person(f"/t/{table}", client=players[0])
    two = Person(await one.page.context.new_page(), touch=False)
    await two.page.goto(one.page.url)
    await expect(two["body"]).to_have_attribute("data-phase", "waiting")

    await players[1].join(table)
    async with players[1].connect(table, TAVLA) as black:
        await black.until(lambda: black.table.round)
        await black.send(ResignMatch())

    for tab in (one, two):
        verdict, report = await tab.verdict()
        assert (verdict, "kendi katkısıyla" in report) == ("yes", True)


async def test_plain_http_verifies_and_so_does_the_saved_file_offline(site, opposite, players, tmp_path):
    white, record = await finished(opposite, players, url=f"http://insecure.test:{site.port}")
    assert (await white.verdict())[0] == "yes"
    for name, file in [("record", "record.json"), ("notes", "notes.json"), ("verifier", "verifier.html")]:
        async with white.page.expect_download() as download:
            await white.press(f"#save-{name}")
        await (await download.value).save_as(tmp_path / file)
    (tmp_path / "pretty.json").write_text(json.dumps(record, indent=2), encoding="utf-8-sig", newline="\r\n")
    (tmp_path / "forged.json").write_text(json.dumps(forged(record, seed=OTHER)))
    (tmp_path / "cut.json").write_text(json.dumps(record)[:500])
    await white.page.context.set_offline(True)

    await white.page.goto((tmp_path / "verifier.html").as_uri())

    for field, file, words in [
        ("record", "record.json", "Evet: bu kayıttaki"),
        ("notes", "notes.json", "oyundan önce belliydi"),
        ("record", "forged.json", "Hayır: kayıttaki taahhüt"),
        ("record", "pretty.json", "oyundan önce belliydi"),
        ("record", "cut.json", "eksiksiz kaydı değil"),
        ("notes", "record.json", "notları değil"),
    ]:
        await white[f"#{field}"].set_input_files(tmp_path / file)
        await expect(white[".verdict"]).to_contain_text(words)


async def test_a_link_is_copied_on_plain_http(site, opposite, players):
    white, record = await finished(opposite, players, url=f"http://insecure.test:{site.port}")
    await white.page.goto(f"/t/{record['table']}/replay#1")
    await expect(white["#turns button"]).to_have_count(1)

    await white.press("#permalink")

    await white.page.goto("/")
    await white.choose("tavla")
    await white["[name=who][value=rival]"].check()
    await white["[name=rival]"].evaluate("field => field.removeAttribute('maxlength')")
    await white["[name=rival]"].press("ControlOrMeta+v")
    await expect(white["[name=rival]"]).to_have_value(
        f"http://insecure.test:{site.port}/t/{record['table']}/replay#1"
    )
