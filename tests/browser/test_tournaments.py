import json
import re

import pytest
from playwright.async_api import expect

from tests.support.browsing import PHONE
from tests.support.forgeries import KEYS
from tests.support.pure_tournament import PureTournament, events_in
from tests.support.tournaments import act, organised, players_of, until
from tests.support.waiting import eventually

AT_A_TABLE = re.compile("/t/")
VERDICTS = """async (text) => {
    const { verdictOn } = await import("/static/tournaments/verify.js");
    const [records, keys] = JSON.parse(text);
    return records.map((record) => verdictOn(record.tournament, record, null, keys).words);
}"""


async def test_the_browser_checks_a_swiss_on_real_boards_and_says_so_in_turkish(person):
    run = PureTournament(11, format="swiss", on_boards=True).start().play_out()
    record, forged = run.record(), run.record()
    events_in(forged, "paired")[0]["sides"].reverse()

    sound, refused = await (await person("/help")).page.evaluate(
        VERDICTS, json.dumps([[record, forged], KEYS])
    )

    assert re.match("Evet: kura.*Eşleşmeler.*25 sonuç yüz yüze", sound)
    assert refused.startswith("Hayır: eşleşmeler")


@pytest.mark.timeout(400)
async def test_a_club_holds_a_knockout_of_five_with_a_no_show_and_a_withdrawal(site, member, person):
    clients = [await member(name) for name in ("Ayşe", "Mehmet", "Zeynep", "Can", "Elif")]
    organiser = await person("/clubs", client=clients[0], reduced_motion="reduce")
    await organiser["#found-club [name=name]"].fill(clients[0].name)
    await organiser.press("#found-club .primary")
    await organiser.press("[data-route^=POST][data-route$=invitation] button")
    await expect(organiser[".link-to-copy input"]).to_have_value(re.compile("^http"))
    link = await organiser[".link-to-copy input"].input_value()
    await organiser.press("#new-tournament")
    await organiser["#organise [name=name]"].fill("Cuma gecesi")
    await organiser.press("#organise .primary")
    await organiser.press("#enter button")
    await expect(organiser[".entrants li"]).to_have_count(1)
    tournament = organiser.page.url.rpartition("/")[2]
    browsers = {clients[0].id: organiser}
    for client in clients[1:]:
        at = browsers[client.id] = await person(link, PHONE, client, reduced_motion="reduce")
        await at.press("#joining .primary")
        await at.press("#club-tournaments a")
        await at.press("#enter button")
        await expect(at["#own-state"]).to_contain_text("Kaydın tamam")
    no_show, leaver = clients[3:]
    await browsers.pop(no_show.id).page.close()
    await browsers[leaver.id].page.goto("about:blank")
    await browsers[clients[1].id].page.goto("/board")

    await organiser.press("#start-early summary")
    await organiser["#start-early [name=reason]"].fill("Herkes burada")
    await organiser.press("#start-early button")
    await until(leaver, tournament, lambda view: view.sides)
    await leaver.request("DELETE", f"/api/tournaments/{tournament}/entry")
    while not (view := await until(leaver, tournament, lambda view: view.seed or open_matches(view))).seed:
        players = {
            match.table: {each for side in match.sides for each in view.sides[side]}
            for match in open_matches(view)
        }
        # Waiting out the no-show moves every clock on, so that match comes when no other is open.
        table = min(players, key=lambda each: no_show.id in players[each])
        present = [browsers[each] for each in players[table] - {no_show.id, leaver.id}]
        await play_at(site, table, present, lasts=no_show.id in players[table] and len(present) == 1)
        await until(leaver, tournament, lambda view, done=table: done not in tables_of(open_matches(view)))

    await organiser.page.goto(f"/tournaments/{tournament}")
    assert view.sides[view.standings[0].side][0] in [each.id for each in clients[:3]]
    await expect(organiser["#bracket"]).to_contain_text("hükmen")
    await expect(organiser["#acts"]).to_contain_text("Herkes burada")
    await organiser.press("#verify button")
    await expect(organiser["#verdict-text"]).to_contain_text(re.compile("Evet.*senin katkından"))


async def test_no_refresh_changes_the_winner_that_an_organiser_has_chosen(member, guest, person):
    organiser, players = await member(), [await guest(f"Oyuncu {n}") for n in range(4)]
    tournament = await organised(organiser, players)
    await act(organiser, tournament, "start")
    view = await organiser.tournament(tournament)
    at = await person(f"/tournaments/{tournament}", PHONE, organiser)
    await at.press("#award summary")
    await at["#award select"].select_option(index=4)
    chosen = await at["#award select"].input_value()
    await at["#award [name=reason]"].fill("Rakibi gitti")

    await at.press("#remove summary")
    await at["#remove select"].select_option(players_of(view, view.matches[0])[0])
    await at["#remove [name=reason]"].fill("Hile")
    await at.press("#remove .primary")

    await expect(at["#acts"]).to_contain_text("Hile")
    await expect(at["#remove [name=reason]"]).to_have_value("")
    await expect(at["#award select"]).to_have_value(chosen)
    await expect(at["#award [name=reason]"]).to_have_value("Rakibi gitti")

    await at.page.goto("/tournaments")
    await expect(at["[name='okey.points']:checked"]).to_have_value("6")


def open_matches(view):
    return [match for match in view.matches if not match.result]


def tables_of(matches):
    return [match.table for match in matches]


async def play_at(site, table, present, lasts):
    """Nobody looks for the table. If both come one resigns, and otherwise the wait for the other passes."""
    if len(present) == 2 or lasts:
        for at in present:
            await expect(at.page).to_have_url(re.compile(table))
    if len(present) == 2:
        await expect(present[1]["body"]).to_have_attribute("data-phase", "playing")
        await present[1].press("#open-menu")
        await present[1].press("#resign-match")
        await present[1].press("#question-yes")

        async def is_shown_the_way_on():
            """If this ended the round, the winner may be at their next table already."""
            return await present[0]["#to-tournament"].is_visible() or table not in present[0].page.url

        await eventually(is_shown_the_way_on)
    elif lasts:
        await eventually(lambda: has_contributions(site, table, len(present)))
        await site.let_pass(121)


async def has_contributions(site, table, count):
    history = await site.history(table)
    return history and len(await site.events(table, "contributed")) >= count
