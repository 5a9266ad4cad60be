"""Runs the browser's pure modules under Node, which Playwright brings with it."""

import json
import shutil
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import playwright

from kahvehane_gateway.http.assets import static_files

NODE = Path(playwright.__file__).parent / "driver/node"
_PROGRAM = """
import { readFileSync } from "node:fs";
globalThis.document = { getElementById: () => null, documentElement: { lang: "en", dataset: {} } };
globalThis.matchMedia = () => ({ matches: false });
globalThis.addEventListener = () => {};
Object.defineProperty(globalThis, "localStorage", { value: { getItem: () => null, setItem() {} } });
const answer = await (FUNCTION)(JSON.parse(readFileSync(0, "utf8")));
process.stdout.write(JSON.stringify(answer));
"""


@cache
def _scripts():
    """In one folder, as they are served."""
    folder = TemporaryDirectory()
    Path(folder.name, "package.json").write_text('{"type": "module"}')
    for name, source in static_files().items():
        if name.endswith(".js"):
            (target := Path(folder.name, name)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, target)
    return folder


def evaluate(function, argument):
    """`function` may import what is under /static/ from "./"."""
    done = subprocess.run(
        [NODE, "--input-type=module", "--eval", _PROGRAM.replace("FUNCTION", function)],
        input=json.dumps(argument),
        cwd=_scripts().name,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
