from kahvehane.log.fold import replay
from kahvehane.log.snapshot import read_snapshot


def assert_snapshots_are_the_fold(game, commits):
    for commit, folded in zip(commits, replay(game, commits), strict=True):
        assert commit.is_delta or read_snapshot(game, commit) == folded
    assert not commits[-1].is_delta
