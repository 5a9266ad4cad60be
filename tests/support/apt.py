"""Fetching the programs that only tests need."""

from kahvehane_ops.local_servers.apt import private_apt


def unpack_with_libraries(name, target):
    with private_apt(target) as apt:
        apt.unpack([name, *apt.libraries_lacking(name)], target)
