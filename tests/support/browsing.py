"""A person at a browser: everything is done by real clicks, taps, drags and keys."""

import time

from playwright.async_api import expect

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
UPRIGHT = PHONE | {"viewport": {"width": 390, "height": 844}}
SCREENS = [
    {"width": width, "height": height} for width, height in ((320, 568), (390, 844), (844, 390), (1440, 900))
]

# Drawing pixels that nobody looks at is half of a browser's work. Layout, taps and animations are as ever.
UNPAINTED = """() => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("html { opacity: 0 }");
    document.adoptedStyleSheets = [sheet];
}"""
MY_TURN_OR_A_SHEET = """done => {
    const turn = document.getElementById("controls").dataset.turn;
    if (!document.getElementById("ended").hidden) return "ended";
    return turn && turn !== done && turn;
}"""
NEXT_STEP = """() =>
    document.getElementById("ended")?.hidden === false
        ? "end"
        : document.getElementById("controls")?.dataset.step"""
WEIGHT = """() => performance.getEntries().reduce((sum, each) => sum + (each.encodedBodySize ?? 0), 0)"""

POLL_MS = 30  # by default Playwright asks on each frame, and so makes the page draw 60 a second

expect.set_options(timeout=30_000)


class Person:
    def __init__(self, page, touch):
        self.page = page
        self.touch = touch
        self._fingers = None

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def point(self, number):
        return self[f".point[data-point='{number}']"]

    def checkers(self, seat, point):
        return self[f".checker.seat-{seat}[data-at='{point}']"]

    async def press(self, selector):
        """A page that has only just arrived gets the time to run its scripts."""
        await self[selector].wait_for(state="attached")
        await self.page.wait_for_load_state("domcontentloaded")
        await (self[selector].tap() if self.touch else self[selector].click())

    async def choose(self, game, way="friends"):
        """On the front page: opens the options of a game with friends, with anyone or with the computer."""
        await self.press(f"#{game} .ways [value={way}]")
        await self.press("#new-table-title")  # or a press at the same spot would count as half a double tap

    async def play_computer(self, game, level):
        await self.choose(game, "computer")
        await self.press(f"#host [data-for-game={game}] [value={level}]")

    async def learn(self, game):
        await self.choose(game, "computer")
        await self.press(f"#host [data-for-game={game}] .learn")

    async def press_twice(self, selector):
        x, y = await self._centre(selector)
        if self.touch:
            began = time.time()  # stamped, so that a busy machine cannot turn them into two single taps
            for n, kind in enumerate(2 * ["touchStart", "touchEnd"]):
                await self._pointer(kind, x, y, timestamp=began + 0.03 * n)
        else:
            await self.page.mouse.dblclick(x, y)

    async def press_and_slip(self, selector):
        x, y = await self._centre(selector)
        for kind, slid in [("touchStart", 0), ("touchMove", 11), ("touchEnd", 11)]:
            await self._pointer(kind, x, y + slid)

    async def lift(self, selector, towards):
        await self._pointer("touchStart", *await self._centre(selector))
        await self._pointer("touchMove", *await self._centre(towards))

    async def release(self, selector):
        x, y = await self._centre(selector)
        await self._pointer("touchMove", x, y)
        await self._pointer("touchEnd", x, y)

    async def carry(self, start, end):
        await self.lift(start, towards=end)
        await self.release(end)

    async def _centre(self, selector):
        box = await self[selector].bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    async def _each(self, selector, expression):
        """One round trip to the page, where a locator makes several."""
        script = f"selector => [...document.querySelectorAll(selector)].map(each => {expression})"
        return await self.page.evaluate(script, selector)

    async def points(self, kind):
        """The numbers of the points that can move ("source") or are lit up ("lit")."""
        return await self._each(f".point.{kind}", "Number(each.dataset.point)")

    async def position(self):
        return sorted(await self._each(".checker", "each.classList[1] + '@' + each.dataset.at"))

    async def dice(self, which=""):
        return await self._each(f".die{which}", "Number(each.dataset.value)")

    async def tap(self, point):
        x, y = await self.spot(point)
        await (self.page.touchscreen.tap(x, y) if self.touch else self.page.mouse.click(x, y))

    async def pick_up(self, point):
        self._at = await self.spot(point)
        await self._pointer("touchStart", *self._at)

    async def put_down(self, point):
        (x0, y0), (x, y) = self._at, await self.spot(point)
        for part in (0.5, 1):
            await self._pointer("touchMove", x0 + part * (x - x0), y0 + part * (y - y0))
        await self._pointer("touchEnd", x, y)

    async def drag(self, start, end):
        await self.pick_up(start)
        await self.put_down(end)

    async def spot(self, point):
        """Towards the point's far or near end, clear of the dice in the middle."""
        [box] = await self._each(f".point[data-point='{point}']", "each.getBoundingClientRect().toJSON()")
        along = 0.35 if point > 12 else 0.65
        across, down = (along, 0.5) if box["width"] > box["height"] else (0.5, along)
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    async def _pointer(self, kind, x, y, **extra):
        if self.touch:
            self._fingers = self._fingers or await self.page.context.new_cdp_session(self.page)
            points = [] if kind == "touchEnd" else [{"x": x, "y": y}]
            await self._fingers.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, **extra}
            )
            return
        await self.page.mouse.move(x, y)
        if kind != "touchMove":
            await (self.page.mouse.down() if kind == "touchStart" else self.page.mouse.up())

    async def has_turn(self):
        await expect(self["#controls"]).not_to_have_attribute("data-turn", "")

    async def next_turn(self, after):
        """The number of this person's next turn at tavla, or "ended"."""
        found = await self.page.wait_for_function(MY_TURN_OR_A_SHEET, arg=after, polling=POLL_MS)
        return await found.json_value()

    async def next_step(self):
        """At okey: "draw", "discard" or "end"."""
        return await (await self.page.wait_for_function(NEXT_STEP, polling=POLL_MS)).json_value()

    async def weight(self):
        """The compressed bytes of this page and all that it loads, if it is this person's first."""
        await self.page.wait_for_load_state("networkidle")
        return await self.page.evaluate(WEIGHT)

    async def verdict(self, on=None):
        """Press the button and read the answer. With `on`, the server is made to serve that record."""
        if on:
            await self.page.route("**/record", lambda route: route.fulfill(json=on))
        await self.press("#verify")
        await expect(self[".verdict"]).to_be_visible()
        answer = await self[".verdict"].get_attribute("data-verdict"), await self["#report"].inner_text()
        if on:
            await self.page.keyboard.press("Escape")
        return answer
