"""Finding and ending untrusted processes."""

from __future__ import annotations

import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from .users import HELPER, NAMES


def other_processes() -> set[int]:
    return {int(name) for name in os.listdir("/proc") if name.isdigit()} - {os.getpid()}


def signal_untrusted(number: int) -> None:
    """kill(-1) is atomic, so no fork loop outruns it. The helper has no CAP_KILL, so it signals as each user."""
    for user in NAMES:
        with acting_as(user), suppress(ProcessLookupError, PermissionError):
            os.kill(-1, number)


def end_all(own: set[int], reap: Callable[[], bool]) -> None:
    """Returns once no untrusted process is left. `own` are processes that are known to be the helper's."""
    while _untrusted(own, spare_background=False):
        signal_untrusted(signal.SIGKILL)
        if not reap():
            time.sleep(0.0005)


def end_foreground(own: set[int], reap: Callable[[], bool]) -> None:
    """Spares the background processes and their descendants, which have a group that no process can drop or gain."""
    if not _untrusted(own, spare_background=True):
        return
    # Processes are killed one by one here, so all are held still meanwhile.
    signal_untrusted(signal.SIGSTOP)
    while left := _untrusted(own, spare_background=True):
        for pid, user in left.items():
            with acting_as(user), suppress(ProcessLookupError, PermissionError):
                os.kill(pid, signal.SIGKILL)
        if not reap():
            time.sleep(0.0005)
    signal_untrusted(signal.SIGCONT)


def unlinked_bytes(own: set[int], device: int) -> int:
    """The size of the files on a device that untrusted processes hold open, and that no folder lists any more."""
    sizes = {}
    for pid, user in _untrusted(own, spare_background=False).items():
        with acting_as(user), suppress(OSError):
            for name in os.listdir(f"/proc/{pid}/fd"):
                with suppress(OSError):
                    info = os.stat(f"/proc/{pid}/fd/{name}")
                    if info.st_nlink == 0 and info.st_dev == device:
                        sizes[info.st_ino] = info.st_blocks * 512
    return sum(sizes.values())


@contextmanager
def acting_as(user: int) -> Iterator[None]:
    os.setegid(user)
    os.seteuid(user)
    try:
        yield
    finally:
        os.seteuid(0)
        os.setegid(0)


def read_quietly(path: str) -> bytes:
    """For files of /proc and /sys, which may be gone or missing. Those read as empty."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return b""


def _untrusted(own: set[int], spare_background: bool) -> dict[int, int]:
    """The user of each, by process id."""
    found = {}
    for pid in other_processes() - own:
        lines = (line.partition(b":") for line in read_quietly(f"/proc/{pid}/status").split(b"\n"))
        status = {name: value.split() for name, _, value in lines}
        user = int(status.get(b"Uid", [0])[0])
        if user in NAMES and not (spare_background and b"%d" % HELPER in status.get(b"Groups", [])):
            found[pid] = user
    return found
