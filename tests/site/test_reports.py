"""A report stays until a moderator chooses to close it, and then for a while longer."""

import asyncio
import json
from datetime import timedelta

import pytest

from kahvehane.config.settings import Settings
from kahvehane_lobby.moderation.feature import prune
from tests.support.moderation import act_on, appointed, erase, evidence_on
from tests.support.people import page
from tests.support.pure_table import refused
from tests.support.results import DAY
from tests.support.site import kahvehane


@pytest.fixture
async def moderator(site, member):
    return await appointed(site, await member("Moderatör"))


async def report(reporter, accused, reason):
    await reporter.request("POST", "/api/reports", {"player": accused.id, "reason": reason})


async def reports_on(moderator, player, kind="reports"):
    """By reason."""
    return {each["reason"]: each for each in (await evidence_on(moderator, player))["account"][kind]}


async def test_an_act_closes_only_the_chosen_reports_and_their_authors_are_told(site, moderator, member):
    rude, first, second = [await member() for _ in range(3)]
    await report(first, rude, "küfür")
    chosen = (await reports_on(moderator, rude))["küfür"]["number"]
    await report(second, rude, "hile")
    await act_on(moderator, rude, "mute")
    assert list(await reports_on(moderator, rude)) == ["hile", "küfür"]

    act = await act_on(moderator, rude, "ban", "gizli gerekçe", reports=[chosen], reply="<b>Sağ olun</b>")

    assert list(await reports_on(moderator, rude)) == ["hile"]
    assert list(await reports_on(moderator, rude, "closed_reports")) == ["küfür"]
    assert await second.request("GET", "/api/me/moderation") == {"acts": []}
    inbox = await page(site, "/inbox", first)
    assert ("&lt;b&gt;Sağ olun" in inbox, "gizli gerekçe" in inbox) == (True, False)
    for is_seen in (False, True):
        [told] = (await first.request("GET", "/api/me/moderation"))["handled_reports"]
        assert (told["accused"]["id"], told["reply"], told["seen"]) == (rude.id, "<b>Sağ olun</b>", is_seen)
        await first.request("POST", "/api/me/moderation/seen", {"number": act["number"]})


async def test_a_report_that_has_been_added_to_is_not_closed_unread(moderator, members):
    calm, rude = members
    await report(calm, rude, "küfür")
    read = (await reports_on(moderator, rude))["küfür"]["number"]
    await report(calm, rude, "küfür")
    assert (await reports_on(moderator, rude))["küfür"]["number"] == read
    await report(calm, rude, "tehdit")

    with refused("no_such_report"):
        await act_on(moderator, rude, "dismiss", reports=[read])

    assert list(await reports_on(moderator, rude)) == ["küfür / tehdit"]


async def test_a_closed_report_and_an_erased_authors_are_kept_for_their_days(site, moderator, member):
    rude, closed, erased, waiting = [await member() for _ in range(4)]
    await report(closed, rude, "kapalı")
    await act_on(moderator, rude, "dismiss")
    await report(erased, rude, "silinmiş")
    await report(waiting, rude, "açık")
    await erase(erased)

    async def kept_after(days):
        async with site.schema("lobby") as lobby:
            await lobby.rows(
                "UPDATE reports SET closed_at = closed_at - %s WHERE accused = %s", days * DAY, rude.id
            )
            await lobby.rows(
                "UPDATE players SET erased_at = erased_at - %s WHERE id = %s", timedelta(days), erased.id
            )
            await prune(lobby, Settings(report_days=90))
        return {*await reports_on(moderator, rude), *await reports_on(moderator, rude, "closed_reports")}

    assert await kept_after(89) == {"kapalı", "silinmiş", "açık"}
    assert await kept_after(2) == {"açık"}


async def test_the_operator_closes_a_report_by_its_number(site, moderator, member):
    rude, first, second = [await member() for _ in range(3)]
    await report(first, rude, "bir")
    await report(second, rude, "iki")
    number = (await reports_on(moderator, rude))["bir"]["number"]

    for arguments in (
        ("mute", rude.id, "--report", number, "--reply", "Tamam"),
        ("reports", "--closed", "--json"),
    ):
        done = await asyncio.to_thread(kahvehane, "moderate", *arguments, "--data", site.data)

    closed = {each["number"]: each["reply"] for each in map(json.loads, done.stdout.splitlines())}
    assert (closed[number], list(await reports_on(moderator, rude))) == ("Tamam", ["iki"])
