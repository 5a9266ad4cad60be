import os

MEMORY = "/dev/shm"
_NEEDED_BYTES = 6 * 2**30


def has_room_in_memory():
    if not os.access(MEMORY, os.W_OK):
        return False
    disk = os.statvfs(MEMORY)
    return disk.f_bavail * disk.f_frsize > _NEEDED_BYTES and not disk.f_flag & os.ST_NOEXEC
