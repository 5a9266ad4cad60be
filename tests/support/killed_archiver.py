"""`python -m tests.support.killed_archiver N ARGUMENT…`: `kahvehane`, killed after its Nth step."""

import os
import signal
import sys
from itertools import count

from kahvehane.log import purging, remaking
from kahvehane_archive import archiver
from kahvehane_archive.store import Store
from kahvehane_cli.main import main

STEPS = [
    (Store, "write"),
    (Store, "read"),
    (archiver, "add_file"),
    (purging, "_ask"),
    (remaking, "_api"),
    (remaking, "write_after"),
    (remaking, "_restore_snapshot"),
]


def kill_after(last):
    steps = count(1)

    def counted(step):
        async def take(*arguments):
            answer = await step(*arguments)
            only_looked = any(str(each).startswith("INFO") for each in arguments[1:2])
            if not only_looked and next(steps) == last:
                os.kill(os.getpid(), signal.SIGKILL)
            return answer

        return take

    for owner, name in STEPS:
        setattr(owner, name, counted(getattr(owner, name)))


if __name__ == "__main__":
    kill_after(int(sys.argv.pop(1)))
    main()
