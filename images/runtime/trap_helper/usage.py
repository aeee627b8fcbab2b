"""What the sandbox's processes are using, from /proc and from cgroups of either version."""

from __future__ import annotations

import os
import time

from .processes import other_processes, read_quietly

# However busy the machine is, a command ends after this many times its limit.
_MOST_STRETCH = 10
# A longer gap between two samples means that the helper itself had to wait, and shows nothing about the command.
_LONGEST_GAP_S = 0.25


class FairClock:
    """Time spent computing or sleeping. Time spent waiting for a busy machine's CPU is not the command's fault."""

    def __init__(self) -> None:
        self._started = self._sampled = time.monotonic()
        self._cpu_at_start = _cpu_seconds()
        self._asleep = 0.0
        self._was_idle = False

    def sample(self) -> float:
        """The seconds used so far. Call it several times a second."""
        now, cpu = time.monotonic(), _cpu_seconds()
        wall = now - self._started
        if cpu is None or self._cpu_at_start is None:
            return wall
        # Two processes that take turns can both look idle in one sample.
        idle = not _any_runnable()
        if idle and self._was_idle:
            self._asleep += min(now - self._sampled, _LONGEST_GAP_S)
        self._sampled, self._was_idle = now, idle
        return min(wall, max(cpu - self._cpu_at_start + self._asleep, wall / _MOST_STRETCH))


def oom_kills() -> int:
    return _field("memory.events", "oom_kill") or _field("memory/memory.oom_control", "oom_kill") or 0


def cgroup_limits() -> dict[str, float | None]:
    """What the kernel holds this container to. None stands for no limit."""
    memory = _numbers("memory.max", "memory/memory.limit_in_bytes")
    processes = _numbers("pids.max", "pids/pids.max")
    cpu = _numbers("cpu.max", "cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us")
    return {
        "memoryBytes": memory[0] if memory else None,
        "cpus": cpu[0] / cpu[1] if len(cpu) == 2 else None,
        "processes": processes[0] if processes else None,
    }


def _numbers(*files: str) -> list[int]:
    """Leaves out "max" and -1, which stand for no limit."""
    return [int(word) for file in files for word in read_quietly(f"/sys/fs/cgroup/{file}").split() if word.isdigit()]


def _cpu_seconds() -> float | None:
    if microseconds := _field("cpu.stat", "usage_usec"):
        return microseconds / 1e6
    nanoseconds = int(read_quietly("/sys/fs/cgroup/cpuacct/cpuacct.usage") or 0)
    return nanoseconds / 1e9 if nanoseconds else None


def _any_runnable() -> bool:
    """Or waiting for the machine's disk or one of its kernel's locks."""
    for pid in other_processes():
        try:
            threads = os.listdir(f"/proc/{pid}/task")
        except OSError:
            continue
        states = (read_quietly(f"/proc/{pid}/task/{thread}/stat").rpartition(b") ")[2][:1] for thread in threads)
        if any(state in (b"R", b"D") for state in states):
            return True
    return False


def _field(file: str, name: str) -> int | None:
    words = read_quietly(f"/sys/fs/cgroup/{file}").decode().split()
    return int(words[words.index(name) + 1]) if name in words else None
