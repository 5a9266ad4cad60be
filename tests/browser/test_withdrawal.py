"""A browser whose seat moves because an earlier guest is gone still verifies the deal."""

import json
from contextlib import AsyncExitStack

from playwright.async_api import expect

from kahvehane.table.events import StoodUp
from kahvehane_okey.rules import OKEY, Leave
from tests.browser.test_forged_records import FAULT
from tests.support.forgeries import KEYS
from tests.support.waiting import eventually
from tests.support.waiting_table import WaitingTable

NOTED_SEAT = "async (table) => (await (await import('/static/fairness/notes.js')).notesOn(table))?.seat"


async def test_a_seat_that_moves_before_its_contribution_is_no_fault(guest, person):
    host, gone, stays, *newcomers = [await guest() for _ in range(5)]
    table = await host.host("okey")
    await gone.join(table)
    await stays.join(table)
    at = await person(f"/t/{table}", client=stays)

    async def has_noted(seat):
        return await at.page.evaluate(NOTED_SEAT, table) == seat

    async def is_listed():
        return (await gone.my_tables()).tables

    await eventually(lambda: has_noted(2))
    await eventually(is_listed)

    await gone.request("POST", "/api/me/erasure", {})

    await expect(at["#seated"]).to_contain_text("2")
    async with AsyncExitStack() as stack:
        for each in newcomers:
            await each.join(table)
        seats = [await stack.enter_async_context(each.connect(table, OKEY)) for each in (host, *newcomers)]
        await seats[0].until(lambda: seats[0].table.round)
        seats.append(await stack.enter_async_context(stays.connect(table, OKEY)))
        for seat in seats:
            await seat.send(Leave())
        await seats[0].until(lambda: seats[0].table.seed)
    assert (await at.verdict())[0] == "yes"
    assert await has_noted(1)


async def test_the_browser_accepts_withdrawals_and_refuses_seats_that_move_after_a_contribution(person):
    page = (await person("/help")).page
    rematch = WaitingTable("ali", invited=("host", "ali", "veli", "can"), places=(0, 2, 3, 1), partners=True)
    rematch.withdraw("ali")
    rematch.sit("veli", "can")
    stood_in = WaitingTable("ali", "veli", "can")
    stood_in.withdraw("ali")
    forged = WaitingTable("ali", "veli")
    forged.contribute("veli")
    forged.commit([StoodUp(1, "ali")])
    forged.sit("can", "ece")

    faults = [
        await page.evaluate(FAULT, json.dumps([at.finished(), KEYS])) for at in (rematch, stood_in, forged)
    ]

    assert faults == [None, None, "move 1"]
