import re

from playwright.async_api import expect

from tests.support.browsing import PHONE
from tests.support.people import PASSWORD


async def test_friends_find_each_other_see_who_is_online_and_play_with_one_tap(member, person):
    ayse, sukru = await member("Ayşe"), await member("Şükrüzade")
    waiting = await person("/", PHONE, sukru)
    asking = await person("/friends", client=ayse)

    await asking["[name=q]"].fill(sukru.name.replace("Şükrü", "sukru"))
    await asking.page.keyboard.press("Enter")
    await asking.press("#found .action button >> nth=0")
    await expect(asking["#friends"]).to_contain_text("henüz yanıtlamadı")
    await waiting.press("#asking-me .primary")
    await expect(asking["#friends"]).to_contain_text("çevrimiçi")
    await asking.press("#friends .primary")
    await asking["[name=game][value=backgammon]"].check()
    await asking.press("#host [value=friends]")

    await expect(asking["#awaited"]).to_contain_text(sukru.name)
    await waiting.press("#live-table a")
    await waiting.press("#join .primary")
    await expect(asking[".die"].first).to_be_attached()


async def test_privacy_is_saved_as_it_is_chosen(member, person):
    ayse = await member()
    at = await person("/friends", PHONE, ayse)

    await at["[name=appear_offline]"].check()
    await at["[value=nobody]"].check()

    await expect(at["#visibility"]).to_have_attribute("aria-busy", "false")
    assert await ayse.request("GET", "/api/me/privacy") == {
        "appear_offline": True,
        "challenges_from": "nobody",
    }


async def test_a_club_is_founded_joined_by_link_after_signing_in_and_played_in(members, person):
    ayse, mehmet = members
    admin = await person("/clubs", client=ayse)
    await admin["#found-club [name=name]"].fill(f"<b>{ayse.name}</b>")
    await admin["#found-club [value=invitation]"].check()
    await admin.press("#found-club .primary")
    await expect(admin["h1"]).to_have_text(f"<b>{ayse.name}</b>")
    await admin.press("[data-route^=POST][data-route$=invitation] button")
    await expect(admin[".link-to-copy input"]).to_have_value(re.compile("^http"))

    invited = await person(await admin[".link-to-copy input"].input_value(), PHONE)
    await invited.press("main a[href^='/account?back']")
    await invited["#sign-in [name=name]"].fill(mehmet.name)
    await invited["#sign-in [name=password]"].fill(PASSWORD)
    await invited.press("#sign-in button")
    await invited.press("#joining .primary")
    await expect(admin["#members"]).to_contain_text(re.compile(f"{mehmet.name}\\s*çevrimiçi"))
    await admin.press("main header .primary")
    await admin.press("#host [value=friends]")

    await invited.press("#club-tables a")
    await invited.press("#join .primary")
    await expect(admin[".die"].first).to_be_attached()
