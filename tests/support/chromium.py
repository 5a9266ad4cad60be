"""Finds the system's Chromium. Run as a module, it installs one or says how to."""

import os
import shutil
import subprocess
import sys

SHELL = "chromium-headless-shell"
PACKAGES = ["chromium", SHELL, "fonts-liberation"]
NAMES = [
    "chromium",
    "google-chrome",
    "chromium-browser",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
]
# With no graphics card, plain software drawing costs a third of an emulated one.
OPTIONS = ["--host-resolver-rules=MAP insecure.test 127.0.0.1", "--disable-gpu"]
# A test's page lives for seconds, so more processes, compiler threads and a sound card only cost time.
OPTIONS += [
    "--in-process-gpu",
    "--disable-audio-output",
    "--enable-features=NetworkServiceInProcess2",
    "--disable-features=AudioServiceOutOfProcess,SpareRendererForSitePerProcess,RenderDocument",
    "--js-flags=--max-optimized-bytecode-size=0,--single-threaded",
]


def find():
    chosen = os.environ.get("CHROMIUM")
    return next(filter(None, map(shutil.which, [chosen] if chosen else NAMES)), None)


async def launch(playwright, whole=False):
    """The shell opens a context for a tenth of the whole browser's work, but shows no notifications."""
    shell = not whole and "CHROMIUM" not in os.environ and shutil.which(SHELL)
    return await playwright.chromium.launch(executable_path=shell or find(), args=OPTIONS)


def provide():
    if find():
        return
    if not shutil.which("apt-get"):
        sys.exit("The tests need Chromium. Run: brew install --cask google-chrome")
    if os.geteuid() != 0:
        sys.exit("The tests need Chromium. Run: sudo sh -c 'apt-get update && apt-get install -y chromium'")
    subprocess.run(["apt-get", "update", "-qq"], check=False)
    install = ["apt-get", "install", "-qq", "--yes", "--no-install-recommends", *PACKAGES]
    subprocess.run(install, check=True, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})


if __name__ == "__main__":
    provide()
