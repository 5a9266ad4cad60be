"""Finds the system's Chromium and Firefox. Run as a module, it installs them or says how to."""

import os
import shutil
import subprocess
import sys
import warnings
from functools import partial

from playwright.async_api import Error as PlaywrightError

SHELL = "chromium-headless-shell"
CHROMIUM_NAMES = [
    "chromium",
    "google-chrome",
    "chromium-browser",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
]
FIREFOX_NAMES = ["firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox"]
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


def _find(variable, names):
    chosen = os.environ.get(variable)
    return next(filter(None, map(shutil.which, [chosen] if chosen else names)), None)


def chromium():
    return _find("CHROMIUM", CHROMIUM_NAMES)


def firefox():
    return _find("FIREFOX", FIREFOX_NAMES)


async def launch_chromium(playwright, whole=False):
    """The shell opens a context for a tenth of the whole browser's work, but shows no notifications."""
    shell = not whole and "CHROMIUM" not in os.environ and shutil.which(SHELL)
    launch = partial(playwright.chromium.launch, executable_path=shell or chromium(), args=OPTIONS)
    try:
        return await launch()
    except PlaywrightError as crash:  # on a busy machine, Chromium now and then crashes as it starts
        warnings.warn(f"Chromium crashed as it started, and is started once more: {crash}", stacklevel=1)
        return await launch()


def provide():
    packages = [] if chromium() else ["chromium", SHELL, "fonts-liberation"]
    packages += [] if firefox() else ["firefox-esr"]
    if not packages:
        return
    needed = "The tests need Chromium and Firefox. Run:"
    if not shutil.which("apt-get"):
        sys.exit(f"{needed} brew install --cask google-chrome firefox")
    if os.geteuid() != 0:
        sys.exit(f"{needed} sudo sh -c 'apt-get update && apt-get install -y {' '.join(packages)}'")
    subprocess.run(["apt-get", "update", "-qq"], check=False)
    install = ["apt-get", "install", "-qq", "--yes", "--no-install-recommends", *packages]
    subprocess.run(install, check=True, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})


if __name__ == "__main__":
    provide()
