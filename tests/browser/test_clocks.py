import re

import pytest
from playwright.async_api import expect

from tests.support.site import Site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(
        tmp_path_factory.mktemp("clocks") / "data",
        separate=True,
        tavla_turn_seconds=10,
        tavla_reserve_seconds=4,
    ) as site:
        yield site


async def test_the_table_tells_of_an_outage_of_low_time_and_of_the_flag(site, opposite):
    white, black = await opposite()
    await expect(white[".clock.running"]).to_have_class(re.compile("low"))

    with site.without("tavla"):
        await expect(white["#lasting-notice"]).to_have_text("Sitede kesinti var. Saatler durduruldu.")
    await expect(white["#lasting-notice"]).to_have_text(
        re.compile(r"Kesinti sırasında saatler \d+ saniye durdu")
    )

    await expect(white[".clock.running"]).to_have_class(re.compile("on-reserve"))
    loser = black.game.mover
    await expect(white["#ending-detail"]).to_have_text(["Süren bitti.", "Mehmet için süre doldu."][loser])
    await expect(white[f".clock[data-clock-of='{loser}']"]).to_have_text(re.compile(r"0:00\s+yedek 0:00"))


async def test_a_command_given_while_the_gateway_is_down_is_sent_when_it_returns(site, opposite):
    white, black = await opposite()
    await expect(white["body"]).to_have_attribute("data-phase", "playing")

    with site.without("gateway"):
        await expect(white["#link"]).to_have_attribute("data-state", "offline")
        await white.press("#open-menu")
        await white.press("#resign-match")
        await white.press("#question-yes")

    await expect(white["#ending-detail"]).to_have_text("Çekildin.")
    await black.until(lambda: black.table.outcome)
