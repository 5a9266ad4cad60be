"""Cutting the power of a site that has a disk of its own.

`kill -9` keeps what the kernel has not yet written, so it proves little about syncing. Where the tests may
mount a file system, the disk is an ext4 image, which is shut down without a flush. Elsewhere it is a folder.
"""

import fcntl
import os
import shutil
import signal
import struct
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_IMAGE_BYTES = 4 << 30  # sparse
_SHUTDOWN = 0x8004587D  # EXT4_IOC_SHUTDOWN
_WITHOUT_A_FLUSH = struct.pack("I", 2)
_WITHIN = 60


class Disk:
    def __init__(self, parent):
        self.folder = parent / "disk"
        self.folder.mkdir()
        self._image = (parent / "disk.img").resolve()
        self.is_image = False

    def __enter__(self):
        if os.geteuid() == 0 and (mkfs := shutil.which("mkfs.ext4")):
            with self._image.open("wb") as image:
                image.truncate(_IMAGE_BYTES)
            subprocess.run([mkfs, "-q", self._image], check=True)
            self.is_image = self._mount().returncode == 0
        return self

    def __exit__(self, *_):
        if os.path.ismount(self.folder):
            subprocess.run(["umount", "--lazy", self.folder], check=True)
        self._image.unlink(missing_ok=True)

    @contextmanager
    def switched_off(self):
        """Whatever was not synced is lost. The block must end every process that uses the disk."""
        if self.is_image:
            self._shut_down()
        yield
        if self.is_image:
            _wait_until(lambda: subprocess.run(["umount", self.folder], capture_output=True).returncode == 0)
            self._copy_image()
            self._mount().check_returncode()

    def _copy_image(self):
        """Any mount namespace made meanwhile keeps the dead file system, and `mount` would give it again."""
        copy = self._image.with_suffix(".copy")
        subprocess.run(["cp", "--sparse=always", self._image, copy], check=True)
        copy.replace(self._image)

    def _mount(self):
        return subprocess.run(["mount", "-o", "loop", self._image, self.folder], capture_output=True)

    def _shut_down(self):
        descriptor = os.open(self.folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            if not self._is_on_the_image(descriptor):  # or it would be the machine's own disk that stops
                raise RuntimeError(f"{self.folder} is not the mount of {self._image}")
            fcntl.ioctl(descriptor, _SHUTDOWN, _WITHOUT_A_FLUSH)
        finally:
            os.close(descriptor)

    def _is_on_the_image(self, descriptor):
        device = os.fstat(descriptor).st_dev
        backing = Path(f"/sys/dev/block/{os.major(device)}:{os.minor(device)}/loop/backing_file")
        return (
            os.path.ismount(self.folder)
            and backing.exists()
            and backing.read_text().strip() == str(self._image)
        )


class Disks:
    """Several, which lose their power together."""

    def __init__(self, disks):
        self._disks = list(disks)

    @contextmanager
    def switched_off(self):
        with ExitStack() as stack:
            for disk in self._disks:
                stack.enter_context(disk.switched_off())
            yield


def cut_power(disk, *processes):
    """End these processes and their descendants. They are frozen first, so none sees the disk fail."""
    frozen = set()
    while running := _with_descendants({each.pid for each in processes if each.poll() is None}) - frozen:
        _send(signal.SIGSTOP, running)
        frozen |= running
    try:
        with disk.switched_off():
            _send(signal.SIGKILL, frozen)
            for process in processes:
                process.communicate()
            _wait_until(lambda: not frozen & _parents().keys())
    except BaseException:
        _send(signal.SIGKILL, frozen)
        raise


def _parents():
    """Of every process that has not ended."""
    listed = subprocess.run(["ps", "-eo", "pid=,ppid=,stat="], capture_output=True, text=True, check=True)
    rows = map(str.split, listed.stdout.splitlines())
    return {int(pid): int(parent) for pid, parent, state in rows if not state.startswith("Z")}


def _with_descendants(pids):
    parents = _parents()
    while children := {pid for pid, parent in parents.items() if parent in pids} - pids:
        pids |= children
    return pids


def _send(signum, pids):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, signum)


def _wait_until(condition):
    give_up = time.monotonic() + _WITHIN
    while not condition():
        assert time.monotonic() < give_up, "the power cut did not end every process"
        time.sleep(0.05)
