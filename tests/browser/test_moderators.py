"""A moderator and a club's admin at work, and what the others see of it."""

import re
from datetime import UTC, datetime, timedelta

from playwright.async_api import expect

from kahvehane.contracts.performance import REPORT_MINUTES, GatewayMinute, GatewayReport
from kahvehane_tavla.rules import ResignMatch
from tests.support.browsing import PHONE
from tests.support.community import found_club, private_club, set_role
from tests.support.moderation import act_on, appointed
from tests.support.people import PASSWORD, rewards_of
from tests.support.playing import match_between
from tests.support.tournaments import organised
from tests.support.waiting import eventually


async def test_a_moderator_closes_the_report_that_they_tick_and_its_author_reads_the_reply(
    site, member, person
):
    rude, first, second = [await member() for _ in range(3)]
    await first.request("POST", "/api/reports", {"player": rude.id, "reason": "Küfür etti"})
    author = await person("/", PHONE, first)
    moderator = await person(f"/moderation/players/{rude.id}", PHONE, await appointed(site, await member()))
    await moderator.press("#mute summary")
    await moderator["#mute [name=reports]"].check()
    await moderator["#mute [name=reply]"].fill("Susturduk, sağ ol")
    await moderator["#mute [name=reason]"].fill("Küfür")
    await second.request("POST", "/api/reports", {"player": rude.id, "reason": "Hile yapıyor"})

    await moderator.press("#mute .primary")

    await expect(moderator["#closed-reports"]).to_contain_text("Küfür etti")
    await expect(moderator["#reports .report"]).to_have_text([re.compile("Hile yapıyor")])
    await expect(author["#bell .unread"]).to_have_text("1")
    await author.press("#bell")
    await expect(author["#inbox"]).to_contain_text("Susturduk, sağ ol")
    await expect(author["#bell .unread"]).to_have_text("")


async def test_a_club_that_a_moderator_hides_leaves_a_strangers_open_page(site, member, person):
    club = await found_club(await member(), name="Kaba")
    stranger = await person(f"/c/{club}", PHONE, await member())
    moderator = await person(f"/c/{club}", client=await appointed(site, await member()))

    await moderator.press("#takedown-hide summary")
    await moderator["#takedown-hide [name=reason]"].fill("Kaba bir ad")
    await moderator.press("#takedown-hide .primary")

    await expect(moderator["#takedown-unhide"]).to_be_attached()
    await expect(stranger["h1"]).to_have_text("Böyle bir kulüp yok")


async def test_the_winner_of_an_annulled_match_is_not_told_that_they_won(site, member, person):
    winner, loser = await member(), await member()
    async with match_between(winner, loser) as seats:
        await seats[1].send(ResignMatch())
    table = seats[0].table.id
    await rewards_of(winner, table)
    await act_on(await appointed(site, await member()), winner, "annul", table=table)

    async def is_annulled():
        return (await winner.rewards(table)).why == "annulled"

    await eventually(is_annulled)

    at = await person(f"/t/{table}", PHONE, winner)

    await expect(at["#ended h2:visible"]).to_have_text("Maç iptal edildi")


async def test_a_private_tournament_asks_for_a_sign_in_and_a_television_needs_none(members, person):
    admin, other = members
    club = await private_club(admin, [other])
    tournament = await organised(admin, members, club=club, name="Kış Kupası")
    visitor = await person(f"/tournaments/{tournament}", PHONE)
    await visitor["#sign-in [name=name]"].fill(other.name)
    await visitor["#sign-in [name=password]"].fill(PASSWORD)
    await visitor.press("#sign-in button")
    await expect(visitor["h1"]).to_have_text("Kış Kupası")

    organiser = await person(f"/tournaments/{tournament}", client=admin)
    await organiser.press("#television .action button")
    await expect(organiser["#television input"]).to_have_value(re.compile("^http"))
    television = await person(await organiser["#television input"].input_value())
    await expect(television[".entrants"]).to_contain_text(other.name)

    await set_role(admin, club, other, None)
    await organiser.press("#television .action button")

    await expect(visitor["h1"]).to_have_text("Yalnızca üyelere açık")
    await expect(television["h1"]).to_have_text("Bu bağlantı artık geçerli değil")


async def test_the_charts_are_in_the_readers_zone_and_are_read_by_keys(site, member, person):
    when = (datetime.now(UTC) - timedelta(days=3)).replace(hour=12, minute=3, second=0, microsecond=0)
    minute = int(when.timestamp()) // 60
    async with site.bus() as bus:
        await REPORT_MINUTES.ask(bus, GatewayReport("one", [GatewayMinute(minute + 1, 73, 1, 640, 640, 1)]))
    moderator = await appointed(site, await member())

    at = await person(f"/moderation/performance?minute={minute}", client=moderator, timezone_id="Asia/Tokyo")
    await expect(at["#chosen-time"]).to_contain_text("21:03")
    await expect(at["[data-figure=players]"]).to_have_text("–")
    await expect(at["#chooser input"]).to_be_visible()
    await at["#chooser input"].press("ArrowRight")

    await expect(at["[data-figure=players]"]).to_have_text("73")
    await expect(at["#chooser input"]).to_have_attribute(
        "aria-valuetext", re.compile("21:04; .* 73; .* 640 ms")
    )
