"""Debian's packages, on this machine and in trees that stand for other machines. It needs root."""

import fcntl
import hashlib
import os
import shutil
import subprocess

from tests.support.conda_forge import CACHE

TREES = CACHE / "debian"
UNATTENDED = {"DEBIAN_FRONTEND": "noninteractive", "LC_ALL": "C"}
INSTALL = ["apt-get", "install", "-qq", "--yes", "--no-install-recommends"]


def install_on_host(*packages):
    missing = [name for name in packages if not _is_installed(name)]
    if missing:
        subprocess.run(["apt-get", "update", "-qq"], check=False)  # one broken source does no harm
        subprocess.run([*INSTALL, *missing], env=os.environ | UNATTENDED, check=True)


def tree(suite, *packages):
    """A minimal Debian with these packages. It is cached, so change only a copy or an overlay of it."""
    if not packages:
        return _cached(suite, lambda draft: _bootstrap(suite, draft))
    base = tree(suite)
    digest = hashlib.sha256(" ".join(sorted(packages)).encode()).hexdigest()
    return _cached(f"{suite}-{digest[:12]}", lambda draft: _extend(base, packages, draft))


def _is_installed(package):
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}", package]
    return subprocess.run(query, capture_output=True, text=True).stdout == "installed"


def _cached(name, make):
    target = TREES / name
    draft = TREES / f"{name}.part"
    TREES.mkdir(parents=True, exist_ok=True)
    with (TREES / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not target.exists():
            shutil.rmtree(draft, ignore_errors=True)
            make(draft)
            draft.rename(target)
    return target


def _bootstrap(suite, target):
    install_on_host("debootstrap", "debian-archive-keyring")
    _run_with_private_mounts("debootstrap", "--variant=minbase", suite, target)
    _run_with_private_mounts("chroot", target, "apt-get", "clean")


def _extend(base, packages, target):
    subprocess.run(["cp", "--archive", base, target], check=True)
    shutil.copy("/etc/resolv.conf", target / "etc/resolv.conf")
    no_daemons = target / "usr/sbin/policy-rc.d"
    no_daemons.write_text("#!/bin/sh\nexit 101\n")
    no_daemons.chmod(0o755)
    script = 'mount -t proc proc /proc && apt-get update -qq && "$@" && apt-get clean'
    _run_with_private_mounts("chroot", target, "sh", "-c", script, "sh", *INSTALL, *packages)
    no_daemons.unlink()


def _run_with_private_mounts(*command):
    """So that no mount or process outlasts it."""
    unshare = ["unshare", "--mount", "--pid", "--kill-child", "--mount-proc"]
    subprocess.run([*unshare, *command], env=os.environ | UNATTENDED, check=True)
