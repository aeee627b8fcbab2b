"""The unprivileged users that untrusted code runs as, and how a process becomes one of them."""

from __future__ import annotations

import ctypes
import os
import resource
from collections.abc import Sequence

# A pod has no limit on processes of its own, and the kernel's limit counts a user's processes across the whole node.
# So a pod is given users that no other has, and the limit to set on them.
FIRST_IN_IMAGE = 10001
_FIRST = int(os.environ.pop("TRAP_FIRST_USER", FIRST_IN_IMAGE))
_PROCESSES = int(os.environ.pop("TRAP_PROCESSES", 0))
_FILE_BYTES = int(os.environ.pop("TRAP_FILE_BYTES", 0))
# What a test server needs in its environment to have the same users and limits.
INHERITED = {"TRAP_FIRST_USER": str(_FIRST), "TRAP_PROCESSES": str(_PROCESSES), "TRAP_FILE_BYTES": str(_FILE_BYTES)}

# Each id is both a user and a group. AGENT owns the workspace, and runs every command and ordinary test run.
AGENT = _FIRST
# A sealed run has one user for the tests and one for the patched code. Neither can change the files that AGENT owns.
TESTER = _FIRST + 1
PATCHED = _FIRST + 3
# As a user, it marks the helper's own children. As a group, it marks the processes that outlive their action.
HELPER = _FIRST + 2
NAMES = {AGENT: "agent", TESTER: "tester", PATCHED: "patched"}

_PR_SET_DUMPABLE = 4
_PR_CAPBSET_DROP = 24

libc = ctypes.CDLL(None, use_errno=True)


def named(name: str) -> int:
    return next((user for user, its_name in NAMES.items() if its_name == name), 0)


def become(user: int) -> None:
    """Gives up root, and takes the user's environment."""
    give_up_root(user)
    # Changing user closes /proc/self to its own process, until it starts another program.
    libc.prctl(_PR_SET_DUMPABLE, 1, 0, 0, 0)
    os.environ.update(variables(user))


def give_up_root(user: int, groups: Sequence[int] = ()) -> None:
    """Loses every capability with it, for good."""
    try:
        # When memory runs out, the kernel is to end this process and not the helper.
        score = os.open("/proc/self/oom_score_adj", os.O_WRONLY)
        try:
            os.write(score, b"1000")
        finally:
            os.close(score)
    except OSError:
        pass
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if _PROCESSES:
        resource.setrlimit(resource.RLIMIT_NPROC, (_PROCESSES, _PROCESSES))
    if _FILE_BYTES:
        resource.setrlimit(resource.RLIMIT_FSIZE, (_FILE_BYTES, _FILE_BYTES))
    os.setgroups(groups)
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)


def variables(user: int) -> dict[str, str]:
    return {"HOME": home(user), "USER": NAMES[user], "LOGNAME": NAMES[user]}


def home(user: int) -> str:
    return f"/tmp/{NAMES[user]}"


def empty_bounding_set() -> None:
    """Keeps the capabilities that this process holds, and lets no program that it starts gain any."""
    capability = 0
    while libc.prctl(_PR_CAPBSET_DROP, capability, 0, 0, 0) == 0:
        capability += 1


def take_helper_id() -> None:
    """Keeps root's powers under another real user, so that a signal to all untrusted processes misses this one."""
    os.setresuid(HELPER, 0, HELPER)
