"""Programs that Debian lacks, or has too old."""

import os
import shutil
import subprocess
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "kahvehane"


def fetched(package, program):
    path = CACHE / package / "bin" / program
    if not path.exists():
        assert shutil.which("micromamba"), f"this test needs micromamba, to fetch {package}"
        command = ["micromamba", "create", "-qy", "-p", CACHE / package, "-c", "conda-forge", package]
        subprocess.run(command, check=True)
    return path
