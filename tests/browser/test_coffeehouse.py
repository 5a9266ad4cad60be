import json
import re

import pytest
from playwright.async_api import expect

from kahvehane_audit import verify
from kahvehane_tavla.rules import ResignMatch
from tests.support.browsing import PHONE
from tests.support.people import PASSWORD, SUFFIXES, by_post, until_told, visit
from tests.support.playing import match_between, play_turn
from tests.support.waiting import eventually

MARKUP = "<img src=x>$&{name}"


async def make_a_move(person):
    await person.has_turn()
    while sources := await person.points("source"):
        before = await person.position()
        await person.tap(max(sources))
        await eventually(lambda before=before: moved_from(person, before))
    await person.press("#confirm")


async def moved_from(person, before):
    return await person.position() != before


async def test_a_guest_registers_keeps_their_table_and_signs_in_on_another_device(person):
    name = f"Çağla {next(SUFFIXES)}"
    phone = await person("/", PHONE)
    await phone.choose("tavla")
    await phone.press("#host [value=friends]")
    await expect(phone["#invitation"]).to_have_value(re.compile("/t/"))
    table = phone.page.url

    await phone.page.goto("/account")
    await phone["#register [name=name]"].fill(name)
    await phone["#register [name=password]"].fill(PASSWORD)
    await phone.press("#register button")
    await expect(phone["#secret-text"]).to_have_text(re.compile(r"^(\w{4}-){4}\w{4}$"))
    await phone.press("#secret .primary")
    await expect(phone["header .me"]).to_have_text(name)

    desktop = await person("/account")
    await desktop["#sign-in [name=name]"].fill(name)
    for password in ("yanlış şifre", PASSWORD):
        await desktop["#sign-in [name=password]"].fill(password)
        await desktop.press("#sign-in button")
        if password != PASSWORD:
            await expect(desktop["#sign-in [role=alert]"]).to_have_text("Ad ya da şifre yanlış.")
    await desktop.press("#my-tables .row")
    await expect(desktop.page).to_have_url(table)
    await expect(desktop["[data-sheet=invite]"]).to_be_visible()

    await desktop.page.goto("/account")
    await desktop.press("#sign-out-everywhere button")
    await expect(phone["header .me"]).to_have_text("Giriş yap")


async def test_quick_pairing_seats_two_strangers_who_then_talk(person):
    one, two = await person("/", PHONE), await person("/")
    await two.choose("tavla", "anyone")
    await two["#name"].fill(MARKUP)
    await two["[name='tavla.length'][value='9']"].check()
    await two.press("#host [value=seek]")
    await one.choose("tavla", "anyone")
    await one["[name='tavla.length'][value='7']"].check()
    await one.press("#host [value=seek]")
    await one.press("#near button:has-text('9 sayı')")
    for each in (one, two):
        await expect(each["body"]).to_have_attribute("data-phase", "playing")
    assert one.page.url == two.page.url

    await one.press("#open-chat")
    await one.press("#phrases [value=good_game]")
    await expect(two["#unheard"]).to_have_text("1")
    await two.press("#open-chat")
    await two["#line"].fill(MARKUP)
    await two.page.keyboard.press("Enter")
    await expect(two["#lines .said"]).to_have_text(["Hayırlı oyunlar", MARKUP])
    await one.press("#open-chat")
    await expect(one["#lines li"].last).to_have_text(MARKUP * 2)
    assert await one["img[src=x]"].count() == 0

    await one["#prefer-muted"].check()
    await expect(one["#lines li"]).to_have_count(1)
    await two.press("#company .complain")
    await two["#report-form input"].fill("çay ısmarlamadı")
    await two.press("#report-form button")
    await expect(two["#company .complain"]).to_have_text("Şikâyet edildi")
    await two.press("#company .block")
    await expect(two["#lines .said"]).to_have_text([MARKUP])


async def test_a_search_goes_on_against_the_computer_and_leaving_for_a_person_is_no_loss(person, players):
    ayse, mehmet = players
    visitor = await person("/", PHONE, ayse)
    await visitor.choose("tavla", "anyone")
    await visitor["[name='tavla.length'][value='11']"].check()
    await visitor["[name='tavla.clock'][value='10+10']"].check()
    await visitor.press("#host [value=seek]")
    await visitor.press("#settle")
    await expect(visitor["#far .guest"]).to_have_text("bilgisayar · orta")
    practice = visitor.page.url.rpartition("/")[2]

    table = await mehmet.pair("tavla", {"length": 11, "clock": "10+10"})
    await visitor.press("#live-table a")

    async def outcome():
        return (await ayse.view(practice)).table.outcome

    await visitor.page.wait_for_url(f"**/t/{table}")
    assert ((ended := await eventually(outcome)).reason, ended.ranks) == ("cancelled", ())
    assert verify(await ayse.record(practice)).fault is None

    async def listed_as_ended():
        return [each for each in (await ayse.my_tables()).tables if each.outcome]

    assert [each.my_turn for each in await eventually(listed_as_ended)] == [False]


async def test_a_stranger_who_asks_to_be_told_is_told_on_the_same_page(person, guest):
    visitor = await person("/", PHONE)
    await visitor.choose("backgammon", "anyone")
    await visitor.press("#host [value=seek]")
    await visitor.press("#look-out")
    await expect(visitor["#looking-out"]).to_be_visible()

    await (await guest("Zeynep")).host("backgammon", listed=True)

    await expect(visitor["#live-table"]).to_contain_text("geldi")


@pytest.mark.parametrize("wanted", [True, False], ids=["notified", "switched off"])
async def test_a_correspondence_match_with_the_two_never_online_together(person, players, member, wanted):
    async def arrive(client, path):
        return await person(path, client=client, reduced_motion="reduce")

    people = [await member(), await member()]
    for client in [] if wanted else people:
        at = await arrive(client, "/account")
        async with at.page.expect_response("**/api/me/notifications"):
            await at["#wanted [name=turn]"].uncheck()
        await at.page.close()

    at = await arrive(people[0], "/")
    await at.choose("tavla")
    await at["#host [name='tavla.clock'][value='3d']"].check()
    await at.press("#host [value=friends]")
    await expect(at["#invitation"]).to_have_value(re.compile("/t/"))
    table = at.page.url.rpartition("/")[2]

    async def host_contributed():
        return (await people[0].view(table)).table.seats[0].contribution

    await eventually(host_contributed)
    await at.page.close()
    at = await arrive(people[1], f"/t/{table}")
    await at.press("#join .primary")
    await expect(at[".clock.running .free"]).to_have_text(re.compile("3g 0sa|2g 23sa"))
    await at.page.close()

    for _ in range(2):
        mover = people[(await people[0].view(table)).table.turn.seat]
        if not wanted:  # a later notice of another kind shows that the turn has been passed over
            challenge = await players[0].host("tavla", challenge=mover.name)
            await until_told(mover, "challenge")
            await mover.decline(challenge)
        await until_told(mover, *["turn"] * wanted)
        at = await arrive(mover, "/")
        await expect(at["#bell .unread"]).to_have_text("1" if wanted else "")
        await expect(at.page).to_have_title("(1) Kahvehane" if wanted else "Kahvehane")
        await at.press("#waiting-on-me .row")
        await make_a_move(at)
        await expect(at.page).to_have_title("Tavla · Kahvehane")
        await at.page.close()


async def test_after_a_move_the_next_table_that_waits_comes_up(person, players):
    tables = []
    for _ in range(2):
        table, mover, _ = await by_post(*players)
        if mover is not players[0]:
            await visit(mover, table, move=True)
        tables.append(table)
    await until_told(players[0], "turn", "turn")
    at = await person(f"/t/{tables[0]}", client=players[0], reduced_motion="reduce")

    await make_a_move(at)

    await expect(at.page).to_have_url(re.compile(tables[1]))


async def test_a_challenge_rings_the_bell_and_markup_stays_text_from_there_to_the_board(person, member):
    host, rival = await member(MARKUP), await member()
    at = await person("/board", client=rival)
    table = await host.host("tavla", challenge=rival.name)
    sent = await person("/nowhere", client=host)
    await expect(sent["#bell"]).to_be_visible()
    await sent.press("main .button")
    await sent.press(f"#my-tables a:has-text('{rival.name}')")
    await expect(sent["#awaited"]).to_contain_text(rival.name)
    await sent.page.close()
    await expect(at["#bell .unread"]).to_have_text("1")
    await at.press("#bell")
    await expect(at[".notice p"]).to_have_text(f"{host.name} sana meydan okuyor.")
    await expect(at.page).to_have_title("● Masa seni bekliyor · Bildirimler · Kahvehane")
    await at.press(".notice")
    await at.press("#decline")
    await expect(at["#tavla"]).to_be_visible()
    await until_told(host, "unplayed")

    async with match_between(host, rival) as seats:
        table = seats[0].table.id
        for _ in range(6):
            await play_turn(seats)
        await at.page.goto(f"/t/{table}")
        await seats[1].send(ResignMatch())
    await expect(at[".share"].first).to_have_text(f"{host.name}1520 +20+10 çekirdek")
    await at.press(".share a >> nth=0")
    await expect(at["h1"]).to_have_text(host.name)
    await expect(at["#career-tavla .figures"]).to_contain_text("sana karşı1 – 0")
    await expect(at["#career-tavla .graph"]).to_contain_text("1500–1520")
    await expect(at["[id^=career-]"]).to_have_count(1)
    await at.press(".harvest a")
    await expect(at[f"#board a[href='/p/{host.id}']"]).to_have_text(host.name)
    assert await at["img[src=x]"].count() == 0


async def test_the_site_can_be_installed_and_its_worker_shows_a_push_as_text(site, whole_browser, person):
    at = await person("/", browser=whole_browser, permissions=["notifications"])
    devtools = await at.page.context.new_cdp_session(at.page)
    assert (await devtools.send("Page.getAppManifest"))["errors"] == []
    obstacles = (await devtools.send("Page.getInstallabilityErrors"))["installabilityErrors"]
    assert {each["errorId"] for each in obstacles} <= {"in-incognito"}
    workers = []
    devtools.on("ServiceWorker.workerRegistrationUpdated", lambda seen: workers.extend(seen["registrations"]))
    await devtools.send("ServiceWorker.enable")
    await at.page.evaluate(
        "navigator.serviceWorker.register('/worker.js').then(() => navigator.serviceWorker.ready)"
    )
    await eventually(lambda: workers)

    message = json.dumps({"kind": "ended", "table": "t", "verdict": "won", "names": [MARKUP]})
    push = {"origin": site.url, "registrationId": workers[0]["registrationId"], "data": message}
    shown = "navigator.serviceWorker.ready.then(r => r.getNotifications()).then(all => all.map(n => n.body))"

    async def delivered():
        await devtools.send("ServiceWorker.deliverPushMessage", push)  # until it is awake
        return await at.page.evaluate(shown)

    assert await eventually(delivered) == [f"{MARKUP} ile maçını kazandın."]


async def test_a_front_page_left_open_does_not_rename_a_player_who_has_since_signed_in(
    site, person, guest, member
):
    at, regular = await person("/", client=await guest("Geçici")), await member()
    await at.page.context.add_cookies(
        [{"name": "kahvehane_session", "value": regular.token, "url": site.url}]
    )

    await at.choose("tavla")
    await at.press("#host [value=friends]")

    await expect(at["#near .name"]).to_have_text(regular.name)
