"""Watches one untrusted command to its end: collects its output, enforces its time limit, and leaves no process."""

from __future__ import annotations

import os
import select
import signal
import time
from typing import Callable, NamedTuple, Protocol

from .usage import FairClock, oom_kills, other_processes
from .users import kill_untrusted

_TICK_S = 0.1
_HEARTBEAT_S = 5


class Capture:
    """A pipe whose beginning and end are kept, up to `limit` bytes in all."""

    def __init__(self, limit: int) -> None:
        self.reader, self.writer = os.pipe()
        os.set_blocking(self.reader, False)
        self._half = limit // 2
        self._head, self._tail = bytearray(), bytearray()
        self.cut = 0

    def pump(self) -> bool:
        """Reads once. False when there was nothing to read."""
        try:
            chunk = os.read(self.reader, 1 << 16)
        except BlockingIOError:
            return False
        room = self._half - len(self._head)
        self._head += chunk[:room]
        self._tail += chunk[room:]
        excess = max(len(self._tail) - self._half, 0)
        self.cut += excess
        del self._tail[:excess]
        return bool(chunk)

    def finish(self) -> bytes:
        while self.pump():
            pass
        os.close(self.reader)
        os.close(self.writer)
        mark = b"\n[output cut: %d bytes left out]\n" % self.cut if self.cut else b""
        return bytes(self._head + mark + self._tail)


class Ending(NamedTuple):
    exit_code: int
    limit: str | None


class Forker(Protocol):
    """A process of the helper's own that starts commands and reports their wait status."""

    pid: int

    def fileno(self) -> int: ...
    def read_status(self) -> int: ...


class Supervisor:
    def __init__(self, stream: int, forker: Forker, heartbeat: Callable[[], None]) -> None:
        self._stream, self._forker, self._heartbeat = stream, forker, heartbeat
        self._child_ended, wakeup = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        signal.set_wakeup_fd(wakeup, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)

    def supervise(
        self, start: Callable[[], int | None], output: Capture, report: Capture, timeout_s: float, stall_s: float
    ) -> Ending:
        """`start` returns the id of the child it made, or None if it had the forker make one.

        The command is ended after `timeout_s`, or once it has added nothing to its report for `stall_s`.
        """
        kills_before = oom_kills()
        clock = FairClock()
        pid = start()
        pipes = {capture.reader: capture for capture in (output, report)}
        watched = [self._stream, self._child_ended, self._forker.fileno(), *pipes]
        status, timed_out = None, False
        used = reported_at = 0.0
        next_tick = time.monotonic() + min(_TICK_S, timeout_s)
        next_beat = time.monotonic() + _HEARTBEAT_S
        while status is None:
            for fd in select.select(watched, [], [], max(next_tick - time.monotonic(), 0))[0]:
                if fd == self._stream:
                    raise EOFError  # The controller sends nothing during a command, so it is gone.
                elif fd == self._child_ended:
                    os.read(fd, 4096)
                    status = _reap().get(pid or 0, status)
                elif fd in pipes:
                    pipes[fd].pump()
                    reported_at = used if fd == report.reader else reported_at
                else:
                    status = self._forker.read_status()
            now = time.monotonic()
            if status is None and now >= next_tick:
                next_tick = now + _TICK_S
                used = clock.sample()
                if used >= min(timeout_s, reported_at + stall_s):
                    timed_out = True
                    kill_untrusted()
                if now >= next_beat:
                    next_beat = now + _HEARTBEAT_S
                    self._heartbeat()
        self._end_all()
        code = os.waitstatus_to_exitcode(status)
        out_of_memory = oom_kills() > kills_before
        return Ending(128 - code if code < 0 else code, "time" if timed_out else "memory" if out_of_memory else None)

    def _end_all(self) -> None:
        while other_processes() - {self._forker.pid}:
            kill_untrusted()
            if not _reap():
                time.sleep(0.0005)


def _reap() -> dict[int, int]:
    statuses = {}
    try:
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            statuses[ended[0]] = ended[1]
    except ChildProcessError:
        pass
    return statuses
