"""Drives the system's Firefox over WebDriver BiDi. Playwright drives only a patched build of its own."""

import asyncio
import json
import re
from contextlib import asynccontextmanager
from itertools import count

import aiohttp

from tests.support import browsers
from tests.support.browsing import UNPAINTED
from tests.support.waiting import eventually

CENTRE = """(() => {{
    const element = document.querySelector({selector});
    if (!element?.checkVisibility() || element.disabled) return null;
    element.scrollIntoView({{ block: "nearest" }});
    const box = element.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height * {down}];
}})()"""


class Tab:
    def __init__(self, socket):
        self.errors = []
        self._socket = socket
        self._ids = count(1)
        self._context = None

    async def open(self):
        await self._send("session.new", capabilities={})
        await self._send("session.subscribe", events=["log.entryAdded"])
        await self._send("script.addPreloadScript", functionDeclaration=UNPAINTED)
        self._context = (await self._send("browsingContext.create", type="tab"))["context"]
        await self._in_tab("browsingContext.setViewport", viewport={"width": 1280, "height": 800})

    async def goto(self, url):
        await self._in_tab("browsingContext.navigate", url=url, wait="complete")

    async def evaluate(self, expression):
        result = await self._evaluate(f"JSON.stringify(({expression}) ?? null)")
        return json.loads(result["value"])

    async def until(self, expression):
        return await eventually(lambda: self.evaluate(expression))

    async def click(self, selector, down=0.5):
        x, y = await self.until(CENTRE.format(selector=json.dumps(selector), down=down))
        steps = [
            {"type": "pointerMove", "x": round(x), "y": round(y)},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]
        mouse = {"type": "pointer", "id": "mouse", "actions": steps}
        await self._in_tab("input.performActions", actions=[mouse])

    async def choose_file(self, selector, path):
        element = await self._evaluate(f"document.querySelector({json.dumps(selector)})")
        await self._in_tab("input.setFiles", element={"sharedId": element["sharedId"]}, files=[str(path)])

    async def set_cookie(self, name, value):
        cookie = {"name": name, "value": {"type": "string", "value": value}, "domain": "127.0.0.1"}
        await self._send("storage.setCookie", cookie=cookie)

    async def _evaluate(self, expression):
        target = {"context": self._context}
        answer = await self._send("script.evaluate", expression=expression, target=target, awaitPromise=False)
        assert answer["type"] == "success", answer
        return answer["result"]

    async def _in_tab(self, method, **parameters):
        return await self._send(method, context=self._context, **parameters)

    async def _send(self, method, **parameters):
        await self._socket.send_json({"id": next(self._ids), "method": method, "params": parameters})
        while (message := await self._socket.receive_json())["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]


@asynccontextmanager
async def launch(profile):
    (profile / "user.js").write_text('user_pref("ui.prefersReducedMotion", 1);')
    process = await asyncio.create_subprocess_exec(
        browsers.firefox(),
        *["--headless", "--profile", profile, "--remote-debugging-port", "0"],
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        said = await process.stderr.readuntil(b"listening on ") + await process.stderr.readline()
        address = re.search(r"ws://\S+", said.decode())[0]
        async with aiohttp.ClientSession() as http, http.ws_connect(f"{address}/session") as socket:
            tab = Tab(socket)
            await tab.open()
            yield tab
    finally:
        process.terminate()
        await process.communicate()
