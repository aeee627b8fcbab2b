"""Starts and watches untrusted processes: one command in the foreground at a time, and any number in the background."""

from __future__ import annotations

import os
import signal
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from . import processes
from .capture import Capture, Log, Pipe
from .commands import Shell
from .standby import Standby
from .test_server import TestServer
from .usage import FairClock, oom_kills
from .users import AGENT
from .wire import Header


class Ending(NamedTuple):
    request: Header
    exit_code: int
    limit: str | None
    output: bytes
    report: bytes


class _Foreground:
    def __init__(self, request: Header, pid: int | None, output: Capture, report: Capture) -> None:
        """`pid` is None for a child of the test server, which reports its status."""
        self.request, self.pid, self.output, self.report = request, pid, output, report
        self.status: int | None = None
        self.limit: str | None = None
        self.oom_kills_before = oom_kills()
        self._clock = FairClock()
        self._used = self._reported_at = 0.0

    def pump_report(self) -> None:
        self.report.pump()
        self._reported_at = self._used

    def is_out_of_time(self) -> bool:
        """Whether it is past `timeoutS`, or has added nothing to its report for `stallS`."""
        self._used = self._clock.sample()
        timeout: float = self.request["timeoutS"]
        stall: float = self.request.get("stallS") or timeout
        return self._used >= min(timeout, self._reported_at + stall)


class Supervisor:
    def __init__(self, shell: Shell, test_server: TestServer | None, limits: dict[str, int]) -> None:
        self._shell, self._test_server, self._limits = shell, test_server, limits
        self._standby: Standby | None = None
        self._foreground: _Foreground | None = None
        # The name of each background command that is still running, by its process id.
        self._background: dict[int, str] = {}
        # A log stays open after its command has ended, for the processes that the command left behind.
        self._logs: list[Log] = []
        self._ended: list[Header] = []
        self._child_ended, wakeup = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        signal.set_wakeup_fd(wakeup, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)

    @property
    def busy(self) -> bool:
        return self._foreground is not None

    @property
    def anything_runs(self) -> bool:
        return self.busy or bool(self._logs)

    @property
    def own_processes(self) -> set[int]:
        return {each.pid for each in (self._standby, self._test_server) if each}

    def handlers(self) -> dict[int, Callable[[], object]]:
        """What to call when each descriptor has something to read."""
        handlers: dict[int, Callable[[], object]] = {log.pipe.reader: log.pump for log in self._logs}
        handlers[self._child_ended] = self._on_child_ended
        if self._test_server:
            handlers[self._test_server.fileno()] = self._on_test_run_ended
        if self._foreground:
            handlers[self._foreground.output.pipe.reader] = self._foreground.output.pump
            handlers[self._foreground.report.pipe.reader] = self._foreground.pump_report
        return handlers

    def fork_ahead(self) -> None:
        if not self._standby:
            with suppress(OSError):
                self._standby = Standby(self._shell)

    def run(self, request: Header, job: bytes) -> None:
        """Starts a command in the foreground. `take_ending` gives its result."""
        server = self._test_server if request.get("serverWord") else None
        standby = None if server else self._take_standby()
        output, report = (standby.output, standby.report) if standby else (Pipe(AGENT), Pipe())
        captures = Capture(output, self._limits["outputBytes"]), Capture(report, self._limits["reportBytes"])
        self._foreground = _Foreground(request, standby.pid if standby else None, *captures)
        if standby:
            standby.start(request, job)
        elif server:
            server.start(request["serverWord"], job, output.writer, report.writer)

    def start(self, request: Header) -> None:
        """Starts a command in the background."""
        standby = self._take_standby()
        try:
            self._logs.append(Log(standby.output, request["log"], self._limits["logBytes"]))
        except OSError:
            standby.discard()
            raise
        self._background[standby.pid] = request["name"]
        standby.start(request, b"")
        standby.report.close()

    def check_time(self) -> None:
        foreground = self._foreground
        if foreground and foreground.status is None and (foreground.is_out_of_time() or foreground.limit):
            foreground.limit = foreground.limit or "time"
            self._end_foreground()

    def take_ending(self) -> Ending | None:
        """If the foreground command has ended: its result, once all that it started is gone too."""
        ended = self._foreground
        if not ended or ended.status is None:
            return None
        self._end_foreground()
        self._foreground = None
        code = _exit_code(ended.status)
        # The kernel doesn't say which process it killed. A command that succeeded is taken to have lost none.
        out_of_memory = oom_kills() > ended.oom_kills_before and (code != 0 or not self._logs)
        limit = ended.limit or ("memory" if out_of_memory else None)
        return Ending(ended.request, code, limit, ended.output.finish(), ended.report.finish())

    def take_ended(self) -> list[Header]:
        """The background commands that have ended since the last call."""
        ended, self._ended = self._ended, []
        return ended

    def end_all(self, limit: str | None = None) -> None:
        """Ends every untrusted process. `limit` is given as the cause of a foreground command's end."""
        if self._foreground:
            self._foreground.limit = self._foreground.limit or limit
        processes.end_all(self.own_processes, self._reap)
        # A command that was started a moment ago may not have become an untrusted user yet.
        while self._background:
            processes.signal_untrusted(signal.SIGKILL)
            self._reap()
        while self._logs:
            self._logs.pop().close()

    def _take_standby(self) -> Standby:
        self._reap()
        standby, self._standby = self._standby or Standby(self._shell), None
        return standby

    def _end_foreground(self) -> None:
        end = processes.end_foreground if self._logs else processes.end_all
        end(self.own_processes, self._reap)

    def _on_child_ended(self) -> None:
        os.read(self._child_ended, 4096)
        self._reap()

    def _on_test_run_ended(self) -> None:
        status = self._test_server.read_status() if self._test_server else None
        if self._foreground:
            self._foreground.status = status

    def _reap(self) -> bool:
        """Collects every child that has ended, orphans included. False if none had."""
        reaped = False
        with suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                (pid, status), reaped = ended, True
                if self._foreground and self._foreground.pid == pid:
                    self._foreground.status = status
                elif pid in self._background:
                    self._ended.append({"name": self._background.pop(pid), "exitCode": _exit_code(status)})
                elif self._standby and self._standby.pid == pid:
                    self._standby.discard()
                    self._standby = None
        return reaped


def _exit_code(status: int) -> int:
    """As a shell gives it: 128 and the number of the signal, if one ended the process."""
    code = os.waitstatus_to_exitcode(status)
    return 128 - code if code < 0 else code
