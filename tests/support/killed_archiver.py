"""`python -m tests.support.killed_archiver N ARGUMENT…`: `kahvehane`, killed after its Nth step."""

import os
import signal
import sys
from itertools import count

from nats.js.manager import JetStreamManager

from kahvehane.log import remaking
from kahvehane_archive import archiver
from kahvehane_archive.store import Store
from kahvehane_cli.main import main

STEPS = [
    (Store, "write"),
    (Store, "read"),
    (archiver, "add_file"),
    (JetStreamManager, "purge_stream"),
    (remaking, "stream_api"),
    (remaking, "write_after"),
    (remaking, "_restore_snapshot"),
]


def kill_after(last):
    steps = count(1)

    def counted(step):
        async def take(*arguments, **named):
            answer = await step(*arguments, **named)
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
