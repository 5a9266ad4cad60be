"""Friends who gather every evening."""

import re

from playwright.async_api import expect

from kahvehane_okey.rules.commands import Leave
from kahvehane_okey.rules.yuzbir import YUZBIR
from tests.support.browsing import PHONE
from tests.support.waiting import eventually

SMALL_PHONE = PHONE | {"viewport": {"width": 360, "height": 640}}


async def test_friends_gather_in_a_room_and_are_back_next_day_in_two_taps(guest, person):
    clients = [await guest(name) for name in ("Ayşe", "Mehmet", "Zeynep", "Can")]
    host = await person("/", SMALL_PHONE, clients[0])
    await host.choose("yuzbir")
    await host["[name='yuzbir.partners']"].check()
    await host["[name=who][value=room]"].check()
    await host.press("#host [value=friends]")
    await expect(host[".link-to-copy input"]).to_have_value(re.compile("/r/"))
    link = await host[".link-to-copy input"].input_value()
    await host.page.goto("/help/yuzbir")

    people = [host]
    for client in clients[1:]:
        people.append(friend := await person(link, SMALL_PHONE, client))
        await friend.press("#enter .primary")
    await expect(host["#live-table"]).to_contain_text("Bizim masa: seni bekliyorlar")
    await host.press("#live-table a")
    await host["#start"].get_by_label("Zeynep").check()
    await expect(host["#start [name=partner]"]).to_have_count(3)
    await host.press("#start .primary")

    for each in people:
        await expect(each["body"]).to_have_attribute("data-phase", "playing")
    table = host.page.url.rpartition("/")[2]
    await host.page.go_back()
    await expect(host["#own-table"]).to_be_visible()
    assert "room_call" not in [each.kind for each in (await clients[0].inbox()).notices if not each.read]
    seated = (await clients[0].view(table)).table
    assert (seated.seats[2].player, seated.setup.options["partners"]) == (clients[2].id, True)
    for each in people:
        await each.page.goto("about:blank")
    for client in reversed(clients):
        async with client.connect(table, YUZBIR) as seat:
            await seat.send(Leave())

    async def has_ended():
        return (await clients[0].my_tables()).tables[0].outcome

    await eventually(has_ended, seconds=90)
    for each in people:
        await each.page.goto("/")
        await expect(each["#my-rooms .row"]).to_be_in_viewport()
        await each.press("#my-rooms .row")
    await expect(people[1][".score small"]).to_have_text(["1 maçta"] * 4)
    await expect(people[1]["#start [name=partner]"]).to_have_count(3)
    await people[1].press("#start .primary")
    for each in people:
        await expect(each["body"]).to_have_attribute("data-phase", "playing")
    assert (
        await clients[0].view(host.page.url.rpartition("/")[2])
    ).table.setup.options == seated.setup.options


async def test_no_clock_starts_for_a_guest_who_has_stepped_out_and_they_can_be_called(players, person):
    ayse, mehmet = players
    table = await ayse.host("tavla")
    friend = await person(f"/t/{table}", PHONE, mehmet)
    await friend.press("#join .primary")
    await expect(friend[".sheet:visible .missing"]).to_contain_text("Ayşe")
    await expect(friend[".sheet:visible .stand-up"]).to_be_visible()

    async def friend_contributed():
        return (await ayse.view(table)).table.seats[1].contribution

    await eventually(friend_contributed)
    await friend.page.goto("/help/tavla")

    async def friend_has_gone():
        return mehmet.id in (await ayse.request("PUT", f"/api/tables/{table}/visit", {}))["missing"]

    await eventually(friend_has_gone)
    host = await person(f"/t/{table}", client=ayse)
    await expect(host[".sheet:visible .missing"]).to_contain_text("Mehmet")
    await host.press(".sheet:visible .call")
    await expect(friend["#live-table"]).to_contain_text("Ayşe seni masaya çağırıyor")
    assert (await ayse.view(table)).table.phase == "contributing"

    await friend.press("#live-table a")

    await expect(host["body"]).to_have_attribute("data-phase", "playing")
