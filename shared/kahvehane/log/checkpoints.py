"""Which commits are checkpoints. Pure.

Most consumers get only checkpoints, so a commit may be a delta only if they need not hear of it.
"""

from typing import Final

from kahvehane.log.commit import MILESTONES, wake_of
from kahvehane.table.draft import Draft

CHECKPOINT_EVERY: Final = 16
"""Versions. So loading a table folds fewer deltas than this."""
EARLIEST_TICK: Final = 20_000
"""How long before a delta's wake-up the clock service may begin to send ticks."""


def may_be_delta(draft: Draft, version: int, checkpoint_wake: int | None) -> bool:
    """`checkpoint_wake` is the wake-up of the table's last checkpoint, if that is known."""
    if version % CHECKPOINT_EVERY == 0 or draft.table.setup.correspondence:
        return False
    if not MILESTONES.isdisjoint(map(type, draft.events)):
        return False
    return ticks_in_time(checkpoint_wake, wake_of(draft.table, draft.now.time), draft.now.time)


def ticks_in_time(checkpoint_wake: int | None, wake: int | None, now: int) -> bool:
    """The clock service ticks from the checkpoint's wake-up on. That must never be later than `wake`.

    An early tick does nothing. None comes before the player has used half of their time, so they are rare.
    """
    if checkpoint_wake is None or wake is None:
        return False
    return 0 <= wake - checkpoint_wake <= min(EARLIEST_TICK, (wake - now) // 2)
