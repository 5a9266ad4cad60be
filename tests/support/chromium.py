"""Finds the system's Chromium. Run as a module, it installs one or says how to."""

import os
import shutil
import subprocess
import sys

NAMES = [
    "chromium-headless-shell",  # it opens a context for a tenth of the whole browser's work
    "chromium",
    "google-chrome",
    "chromium-browser",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
]


def find():
    chosen = os.environ.get("CHROMIUM")
    return next(filter(None, map(shutil.which, [chosen] if chosen else NAMES)), None)


def provide():
    if find():
        return
    if not shutil.which("apt-get"):
        sys.exit("The tests need Chromium. Run: brew install --cask google-chrome")
    if os.geteuid() != 0:
        sys.exit("The tests need Chromium. Run: sudo sh -c 'apt-get update && apt-get install -y chromium'")
    subprocess.run(["apt-get", "update", "-qq"], check=False)
    install = ["apt-get", "install", "-qq", "--yes", "--no-install-recommends", NAMES[0], "fonts-liberation"]
    subprocess.run(install, check=True, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})


if __name__ == "__main__":
    provide()
