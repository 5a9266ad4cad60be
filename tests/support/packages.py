"""Games that `pip install` brings."""

import subprocess
import sys


def install_into(folder, *packages):
    """A folder of their own, so that no other test's site has them."""
    offline = ["--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--quiet", *offline, "--target", folder, *packages],
        check=True,
    )
