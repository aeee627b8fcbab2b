"""A test runner's optional server: a child that loads the runner once, and forks each test run.

It starts as root, before anything untrusted is in the sandbox, with a socket on descriptor 3. It sends a status of 0
when it is ready, or exits with code 3 where it can't work. For each run it gets a word, and descriptors for the job,
the output and the result channel; it answers with the run's wait status.
"""

from __future__ import annotations

import os
import socket
import struct

from .capture import Capture, Pipe
from .child import run_child
from .commands import Shell
from .standby import private_file
from .users import INHERITED
from .wire import Header

_STATUS = struct.Struct("i")
# A shell exits with 126 or 127 when it can't start a program.
_CANNOT_WORK = (3, 126, 127)


class Unavailable(Exception):
    """Says why the server can't work in this image."""


class TestServer:
    def __init__(self, shell: Shell, settings: Header) -> None:
        """Returns once the server is ready."""
        self._socket, theirs = socket.socketpair()
        output = Capture(Pipe(), 2000)
        env = {**settings["env"], **INHERITED, "HOME": "/nonexistent"}
        self.pid = os.fork()
        if self.pid == 0:
            passed = [theirs.fileno()]
            run_child(output.pipe.writer, passed, lambda: shell.execute(settings["command"], env, passed))
        theirs.close()
        if self._socket.recv(_STATUS.size, socket.MSG_WAITALL):
            return
        code = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        said = output.finish().decode(errors="replace").strip()
        if code in _CANNOT_WORK:
            raise Unavailable(said)
        raise SystemExit(f"`activate` or the test server ended with exit code {code}: {said}")

    def start(self, word: str, job: bytes, output: int, report: int) -> None:
        """The server hands the job on unread, so no hidden test is in the memory that patched code inherits."""
        job_fd = private_file(job)
        try:
            socket.send_fds(self._socket, [word.encode()], [job_fd, output, report])
        except OSError:
            raise SystemExit("the test server has died") from None
        os.close(job_fd)

    def fileno(self) -> int:
        return self._socket.fileno()

    def read_status(self) -> int:
        data = self._socket.recv(_STATUS.size, socket.MSG_WAITALL)
        if not data:
            raise SystemExit("the test server has died")
        status: int = _STATUS.unpack(data)[0]
        return status
