"""Double taps, late answers, lost answers, and being on another page."""

import asyncio
import re
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import expect

from kahvehane.client import Client
from kahvehane_okey.rules import Leave
from kahvehane_tavla.rules import TAVLA, OfferResignation
from tests.support.browsing import PHONE
from tests.support.okey import seated
from tests.support.people import PASSWORD, SUFFIXES, by_post
from tests.support.planting import plant
from tests.support.playing import match_between
from tests.support.site import kahvehane
from tests.support.waiting import eventually

TALL_PHONE = PHONE | {"viewport": {"width": 390, "height": 844}}


@asynccontextmanager
async def before_the_modules_run(at, path):
    """The page shows, but its first module arrives only when the block ends."""
    held = asyncio.Queue()
    await at.page.route("**/static/common/page.js", held.put_nowait, times=1)
    await at.page.goto(path, wait_until="commit")
    request = await held.get()
    yield
    await request.continue_()


async def test_a_press_before_the_pages_modules_have_run_is_not_lost(guest, person):
    ayse = await guest("Ayşe")
    at = await person("/help/tavla", client=ayse)

    async with before_the_modules_run(at, "/"):
        await at["#tavla [value=computer]"].click()

    await at.press("#host [data-for-game=tavla] [value=easy]")
    await at.page.wait_for_url("**/t/*")
    view = await ayse.view(at.page.url.rpartition("/")[2])
    assert view.table.setup.level == "easy"


async def test_a_switch_before_the_pages_modules_have_run_is_saved(member, person):
    ayse = await member()
    at = await person("/help/tavla", client=ayse)

    async with before_the_modules_run(at, "/friends"):
        await at["[name=appear_offline]"].check()

    await expect(at["#visibility"]).to_have_attribute("aria-busy", "false")
    assert (await ayse.request("GET", "/api/me/privacy"))["appear_offline"]


async def test_a_double_tap_only_asks_and_an_offer_covers_nobodys_card(site, players, person):
    async with match_between(*players, length=3) as seats:
        table = seats[0].table.id
        await seats[1].send(OfferResignation(1, 1))
        await plant(site, table, 0, score=(0, 1))
    at = await person(f"/t/{table}", TALL_PHONE, players[0])
    await expect(at["#offer"]).to_be_visible()
    offer = await at["#offer"].bounding_box()
    for card in [await at[each].bounding_box() for each in ("#far", "#near")]:
        assert card["y"] + card["height"] <= offer["y"]

    for _ in range(2):
        await at.press("#open-menu")
        await at.press_twice("#resign-game")
        await expect(at["#question-text"]).to_contain_text("Böylece maçı da kaybedersin.")
        await at.page.keyboard.press("Escape")

    assert (await players[0].view(table)).table.phase == "playing"


async def test_the_computer_answers_an_offer_at_once_and_a_late_hint_undoes_no_move(site, guest, person):
    ayse = await guest("Ayşe")
    table = await ayse.host("tavla", {"length": 3}, against="easy")
    at = await person(f"/t/{table}", client=ayse, reduced_motion="reduce")
    await at.has_turn()
    await expect(at["#far .guest"]).to_have_text("bilgisayar · kolay")
    await expect(at[".board .number"].first).to_be_visible()
    held = asyncio.Queue()
    await at.page.route("**/hint", held.put_nowait)

    await at.press("#advise")
    hint = await held.get()
    await at.tap((await at.points("source"))[0])
    moved = await at.position()
    async with at.page.expect_event("requestfinished", lambda request: request.url.endswith("/hint")):
        await hint.continue_()
    await at.press("#open-menu")
    assert await at.position() == moved

    await at.press("#offer-resignation")
    await at.press("#question-yes")
    await expect(at["#round-detail"]).to_contain_text("Çekilmeyle 1 sayı")


async def test_any_page_leads_to_a_live_table_that_waits(members, person):
    ayse, mehmet = members
    at = await person("/board", PHONE, ayse)
    table = await ayse.host("tavla", challenge=mehmet.name)
    await mehmet.join(table)

    await expect(at["#live-table"]).to_contain_text("masan hazır")
    await at.press("#live-table a")
    async with mehmet.connect(table, TAVLA) as seat:
        await expect(at["body"]).to_have_attribute("data-phase", "playing")
        await expect(at["#live-table"]).to_be_hidden()
        await at.page.goto("/")
        await expect(at["#live-table"]).to_contain_text("Tavla: maçın sürüyor")
        await seat.send(TAVLA.leave_command)
    await expect(at["#live-table"]).to_be_hidden()


async def test_a_member_sees_the_guests_and_the_way_back_to_an_okey_table(member, guest, person):
    people = [await member("Ayşe"), *[await guest() for _ in range(3)]]
    table = await people[0].host("okey")
    async with seated(people, table) as seats:
        at = await person(f"/t/{table}", client=people[0])
        await expect(at[".plate .bot"]).to_have_text(["", "misafir", "misafir", "misafir"])
        await expect(at["#menu .unrated"]).to_have_text("Elo'ya sayılmaz: masada misafir var.")
        await at.page.goto("/")
        await seats[0].send(Leave())

    await expect(at["#live-table a"]).to_have_attribute("href", f"/t/{table}")
    await expect(at["#live-table"]).to_be_in_viewport()


async def test_a_signed_out_member_signs_in_from_their_own_table_and_comes_back(members, person):
    table, mover, _ = await by_post(*members)
    at = await person(f"/t/{table}", PHONE)

    await at.press("#controls .claim-seat")
    await at["#sign-in [name=name]"].fill(mover.name)
    await at["#sign-in [name=password]"].fill(PASSWORD)
    await at.press("#sign-in .primary")

    await at.has_turn()


async def test_closing_the_tab_ends_a_search(site, guest, person):
    ayse = await guest("Ayşe")
    at = await person("/", client=ayse)

    async with site.schema("lobby") as lobby:

        async def searches(count):
            going_on = "SELECT 1 FROM seeks WHERE player = %s AND request <> ''"
            return len(await lobby.rows(going_on, ayse.id)) == count

        await at.choose("tavla", "anyone")
        await at.press("#host [value=seek]")
        await eventually(lambda: searches(1))
        await at.page.goto("about:blank")
        await eventually(lambda: searches(0))


@pytest.mark.parametrize("form", ["register", "recover", "change-password"])
async def test_when_the_answer_is_lost_the_player_still_ends_signed_in_with_a_code_that_works(
    site, member, person, form
):
    old = None if form == "register" else await member()
    name = old.name if old else f"Yeni {next(SUFFIXES)}"
    code = old and old.recovery_code
    at = await person("/account?register", client=old if form == "change-password" else None)

    async def lose_the_answer(route):
        async with Client(site.url, old and old.token) as proxy:  # so that no cookie reaches the browser
            path = route.request.url.removeprefix(site.url)
            await proxy.request(route.request.method, path, route.request.post_data_json)
        await route.abort()

    await at.page.route(re.compile("/api/(accounts|recovery|me/password)$"), lose_the_answer, times=1)
    if not old:
        await expect(at["main h2"].first).to_have_text("Üye ol")
    await at[f"#{form}"].evaluate("form => form.closest('details')?.toggleAttribute('open')")
    typed = {"name": name, "password": PASSWORD, "recovery_code": code, "new_password": 2 * PASSWORD}
    for field in await at[f"#{form} input"].all():
        await field.fill(typed[await field.get_attribute("name")])
    await at.press(f"#{form} button")
    if form == "change-password":
        await expect(at["#done"]).to_have_text("Kaydedildi.")
    else:
        await expect(at["#secret-text"]).not_to_be_empty()
        code = await at["#secret-text"].inner_text()
        await at.press("#secret .primary")

    await expect(at["header .me"]).to_have_text(name)
    async with Client(site.url) as elsewhere:
        recovery = {"name": name, "recovery_code": code, "new_password": PASSWORD}
        assert (await elsewhere.request("POST", "/api/recovery", recovery))["player"]["name"] == name


async def test_the_chat_keeps_what_is_typed_what_was_reported_and_what_was_said_while_blocked(
    site, players, seats, person
):
    ayse, mehmet = players
    table = seats[0].table.id
    await mehmet.say(table, "Günaydın")
    await ayse.request("PUT", f"/api/me/blocks/{mehmet.id}")
    at = await person(f"/t/{table}", client=ayse)
    await at.press("#open-chat")
    await expect(at["#company .block"]).to_have_text("Engeli kaldır")
    await at.press("#company .complain")
    await at["#report-form input"].fill("Çok konuşuyor")
    await at.press("#report-form .primary")
    await expect(at["#reporting"]).to_be_hidden()
    reported = await at["#company .complain"].inner_text()

    await at["#company .block"].press("Enter")
    await expect(at["#lines .said"]).to_have_text(["Günaydın"])
    await expect(at["#company .complain"]).to_have_text(reported)
    assert reported != "Şikâyet et"

    held = asyncio.Queue()
    await at.page.route("**/chat", held.put_nowait, times=1)
    await at["#line"].fill("Bir")
    await at.page.keyboard.press("Enter")
    await at.page.keyboard.type("İki")
    await (await held.get()).continue_()
    await expect(at["#lines .said"]).to_have_text(["Günaydın", "Bir"])
    await expect(at["#say"]).to_have_attribute("aria-busy", "false")
    await expect(at["#line"]).to_have_value("İki")

    assert kahvehane("moderate", "mute", ayse.id, "--days", 2, "--data", site.data).returncode == 0
    await at.page.keyboard.press("Enter")
    await expect(at["#say [role=alert]"]).to_contain_text("Bitişi:")
    await expect(at["#line"]).to_have_value("İki")


async def test_small_mistakes_get_their_own_words(member, person):
    ayse = await member()
    at = await person("/", client=ayse)
    await at.choose("tavla")
    await at["[name=who][value=rival]"].check()
    await at.press("#host [value=friends]")
    await expect(at["#host [role=alert]"]).to_have_text("Meydan okuduğun oyuncunun adını yaz.")

    await at.page.goto("/account")
    async with at.page.expect_download() as download:
        await at.press("#download button")
    assert ayse.id in (await (await download.value).path()).read_text()
    refusal = {"status": 429, "headers": {"Kahvehane-Refusal": "rate_limited"}}
    await at.page.route("**/api/me/data", lambda route: route.fulfill(**refusal))
    await at.press("#download button")
    await expect(at["#download [role=alert]"]).to_have_text("Çok fazla denedin. Biraz bekle.")
