"""What stops `up` and `offsite-backup --repeat`."""

import subprocess
import sys

import pytest

HANGS_UP_ON_ITSELF = """
import asyncio, signal
from kahvehane_ops.signals import run_until_signalled

async def work():
    handled = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGUSR1, handled.set)
    signal.raise_signal(signal.SIGHUP)
    signal.raise_signal(signal.SIGUSR1)
    await handled.wait()
    print("went on")

signal.signal(signal.SIGHUP, signal.%s)
asyncio.run(run_until_signalled(work()))
"""


@pytest.mark.parametrize(("inherited", "said"), [("SIG_DFL", ""), ("SIG_IGN", "went on\n")])
def test_a_hang_up_stops_the_work_unless_it_runs_under_nohup(inherited, said):
    assert subprocess.check_output([sys.executable, "-c", HANGS_UP_ON_ITSELF % inherited], text=True) == said
