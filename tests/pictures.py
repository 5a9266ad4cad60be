"""`python -m tests.pictures`: the README's pictures and the links' previews, from the running product."""

import asyncio
import base64
import tempfile
from pathlib import Path

from playwright.async_api import async_playwright, expect

from kahvehane.client import Client
from kahvehane_gateway.http.assets import static_files
from tests.support import browsers
from tests.support.browsing import DESKTOP, UPRIGHT, Person
from tests.support.site import Site

DOCS = Path(__file__).parents[1] / "docs"
# By the folder that each goes in: the games whose pictures it shows, and an emblem beside them.
PREVIEWS = {
    "common": (["tavla", "okey"], None),
    "tournaments": (["tavla"], "trophy"),
    **{game: ([game], None) for game in ("tavla", "backgammon", "okey", "yuzbir")},
}
TROPHY = "M7 4h10v5a5 5 0 0 1-10 0zM7 6H4v1a4 4 0 0 0 3.5 4M17 6h3v1a4 4 0 0 1-3.5 4M12 14v6M8 20h8"
ONLY_PICTURES = """([games, emblem]) => {
    const stage = document.createElement("div");
    stage.className = "game";
    stage.style = "display: flex; height: 630px; align-items: center; justify-content: center; gap: 40px;"
        + "padding: 0; border: 0; background: none; box-shadow: none";
    if (emblem) stage.innerHTML = `<svg class="icon" viewBox="0 0 24 24"><path d="${emblem}"/></svg>`;
    if (emblem) stage.firstChild.style = "width: 300px; color: var(--brass); stroke-width: 1.2";
    for (const game of games) {
        const picture = document.querySelector(`#${game} .picture`);
        const width = games.length > 1 ? 540 : emblem ? 700 : 820;
        picture.style = `flex: none; width: ${width}px; height: ${0.68 * width}px; margin: 0`;
        stage.append(picture);
    }
    document.body.replaceChildren(stage);
    return new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
}"""
SIDE_BY_SIDE = """<body style="margin: 0; display: flex; gap: 16px; padding: 16px; background: #091a15">{}"""


async def take_previews(browser, url):
    page = await browser.new_page(viewport={"width": 1200, "height": 630}, reduced_motion="reduce")
    folders = {
        name.partition("/")[0]: path.parent for name, path in static_files().items() if name.count("/") == 1
    }
    for folder, (games, emblem) in PREVIEWS.items():
        await page.goto(url, wait_until="networkidle")
        await page.evaluate(ONLY_PICTURES, [games, emblem and TROPHY])
        await page.screenshot(path=folders[folder] / "preview.jpg", quality=78)


async def take_table(browser, url, game):
    """One table against the computer, on a desktop and on a phone."""
    async with Client(url) as client:
        await client.enter("Misafir")
        await client.request("PUT", "/api/me/avatar", {"avatar": "cap" if game == "tavla" else "bun"})
        table = await client.host(game, against="medium")
        await client.request("POST", f"/api/tables/{table}/chat", {"id": "a", "remark": "order_tea"})
    shots = []
    for device in (DESKTOP, UPRIGHT):
        page = await browser.new_page(base_url=url, reduced_motion="reduce", **device)
        await page.context.add_cookies([{"name": "kahvehane_session", "value": client.token, "url": url}])
        await page.goto(f"/t/{table}")
        at = Person(page, touch=False)
        await (at.has_turn() if game == "tavla" else at.next_step())
        if game != "tavla":
            await at.press("#by-groups")
        await expect(at["#notice"]).to_be_empty()
        shots.append(base64.b64encode(await page.screenshot()).decode())
    page = await browser.new_page(viewport={"width": 1368, "height": 672})
    images = "".join(f'<img height="640" src="data:image/png;base64,{shot}">' for shot in shots)
    await page.set_content(SIDE_BY_SIDE.format(images))
    await page.screenshot(path=DOCS / f"{game}.jpg", quality=80)


async def take_all(url):
    async with async_playwright() as playwright:
        browser = await browsers.launch_chromium(playwright)
        await take_previews(browser, url)
        for game in ("tavla", "okey"):
            await take_table(browser, url, game)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder, "data")) as site:
        asyncio.run(take_all(site.url))
