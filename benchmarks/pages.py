"""`python -m benchmarks.pages`: what a table's page weighs, and how soon it answers a tap."""

import asyncio
import tempfile
from pathlib import Path
from statistics import median

from playwright.async_api import async_playwright

from kahvehane.client import Client
from tests.support import browsers
from tests.support.browsing import PHONE, Person
from tests.support.site import Site

TAPS = 50
# From the finger's lifting until the page has changed and been laid out again.
WATCH = """() => {
    window.answers = [];
    let lifted = 0;
    addEventListener("pointerup", () => (lifted = performance.now()), true);
    new MutationObserver(() => {
        document.body.getBoundingClientRect();
        if (lifted) answers.push(performance.now() - lifted);
        lifted = 0;
    }).observe(document.querySelector("#rack, #room:not(:has(.felt))"), { subtree: true, attributes: true });
}"""


async def tap_tavla(at: Person) -> None:
    await at.has_turn()
    await at.tap((await at.points("source"))[0])
    await at.page.keyboard.press("Backspace")


async def tap_okey(at: Person) -> None:
    await at.press("#rack .slot:has(.tile) >> nth=0")
    await asyncio.sleep(0.4)  # or two would be a double tap


async def measure(url: str) -> None:
    async with async_playwright() as playwright:
        browser = await browsers.launch_chromium(playwright, whole=True)
        for game, tap in (("tavla", tap_tavla), ("okey", tap_okey)):
            at = Person(await browser.new_page(base_url=url, **PHONE), touch=True)
            async with Client(url) as client:
                await client.enter("Guest")
                await at.page.context.add_cookies(
                    [{"name": "kahvehane_session", "value": client.token, "url": url}]
                )
                await at.page.goto(f"/t/{await client.host(game, against='easy')}")
            size = await at.weight()
            await tap(at)
            await at.page.evaluate(WATCH)
            for _ in range(TAPS):
                await tap(at)
            times = await at.page.evaluate("answers")
            print(
                f"{game}: {size / 1000:.0f} KB; {len(times)} taps in {median(times):.1f} ms, "
                f"at worst {max(times):.1f}"
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder, "data")) as site:
        asyncio.run(measure(site.url))
