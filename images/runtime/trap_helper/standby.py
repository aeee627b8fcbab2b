"""A child for the next command, forked while the controller is still reading the last reply."""

from __future__ import annotations

import os

from .capture import Pipe
from .child import run_child
from .commands import Shell
from .users import AGENT, take_helper_id
from .wire import Header, read_frame, write_all, write_frame


class Standby:
    """It waits as root, out of the reach of untrusted processes, and gives root up once it has its request."""

    def __init__(self, shell: Shell) -> None:
        self.output, self.report = Pipe(AGENT), Pipe()
        # Neither a file nor a pipe whose two ends are held here can block or fail the helper, if the child dies.
        self._request, self._job = private_file(b""), private_file(b"")
        self._wait, self._go = os.pipe()
        try:
            self.pid = os.fork()
        except OSError:
            self.discard()
            raise
        if self.pid == 0:
            keep = [self._request, self._job, self._wait, self.report.writer]
            run_child(self.output.writer, keep, lambda: self._stand_by(shell))

    def start(self, request: Header, job: bytes) -> None:
        """A test command finds `job` on descriptor 3, and its result channel on 4. The pipes are now the caller's."""
        write_frame(self._request, request)
        write_all(self._job, job)
        for fd in (self._request, self._job):
            os.lseek(fd, 0, os.SEEK_SET)
        os.write(self._go, b"!")
        self._close()

    def discard(self) -> None:
        self._close()
        self.output.close()
        self.report.close()

    def _close(self) -> None:
        for fd in (self._request, self._job, self._wait, self._go):
            os.close(fd)

    def _stand_by(self, shell: Shell) -> int:
        take_helper_id()
        if not os.read(self._wait, 1):
            return 1
        request, _ = read_frame(self._request)
        return shell.perform(request, [self._job, self.report.writer] if request["op"] == "test" else [])


def private_file(content: bytes) -> int:
    """A file in memory, to be read from its start."""
    fd = os.memfd_create("private")
    os.fchmod(fd, 0o600)  # gVisor opens /proc/PID/fd/N for anyone whom the file's own mode allows.
    write_all(fd, content)
    os.lseek(fd, 0, os.SEEK_SET)
    return fd
