"""Telling an ended table's true commits from others that JetStream may hold under its subject. Pure.

NATS can undo a purge in a crash. What comes back is a remnant: any part of an archived table's commits,
followed by whatever a referee of an earlier release has added to that part.
"""

from collections.abc import Sequence

from kahvehane.log.commit import Commit, milestones, tag_of
from kahvehane.log.results import Result
from kahvehane.log.snapshot import UnreadableSnapshot, read_table
from kahvehane.table.events import Ended, RematchOffered


def is_final(commit: Commit, result: Result) -> bool:
    """Whether the table has ended as its result says, and its seed is revealed."""
    return commit.wake is None and not contradicts(commit, result)


def contradicts(commit: Commit, result: Result) -> bool:
    """Whether this commit leaves the table in play, or ended otherwise than its result says."""
    try:
        table = read_table(commit)
    except UnreadableSnapshot:
        return commit.wake not in (None, commit.time)  # only a reveal is due at once
    return (table.outcome, table.turns) != (result.outcome, result.turns)


def ends_as(commits: Sequence[Commit], result: Result) -> bool:
    """Whether these are a whole table, and the one that gave this result. It needs no snapshots."""
    if not commits or commits[-1].wake is not None or len(counted_from_one(commits)) != len(commits):
        return False
    endings = (commit for commit in commits if commit.at == result.ended_at)
    return any(Ended(result.outcome) in milestones(commit) for commit in endings)


def counted_from_one(commits: Sequence[Commit]) -> list[Commit]:
    """Those before the first that is out of order."""
    length = next((n for n, commit in enumerate(commits) if commit.version != n + 1), len(commits))
    return list(commits[:length])


def offers_rematch(commit: Commit) -> bool:
    return [tag_of(each.event) for each in commit.events] == [RematchOffered.__struct_config__.tag]


def continues(archived_head: Commit, commit: Commit) -> bool:
    """A table can get the offer of a rematch just as it is being archived. Nothing else can follow it."""
    if commit.version <= archived_head.version or not offers_rematch(commit):
        return False
    try:
        archived = read_table(archived_head)
        table = read_table(commit)
    except UnreadableSnapshot:
        return False
    return (table.outcome, table.turns) == (archived.outcome, archived.turns)


def joined(archived: list[Commit], live: list[Commit]) -> list[Commit]:
    """`archived` is a whole table with its snapshots. Of `live`, only what continues it is added."""
    return counted_from_one([*archived, *(each for each in live if continues(archived[-1], each))])
