"""The agent's process."""

from __future__ import annotations

import contextlib
import os
import queue
import signal
import threading
from typing import NoReturn

from trap_helper.processes import signal_untrusted
from trap_helper.users import AGENT, become, home
from trap_helper.wire import write_all

from .link import send

_CHUNK_BYTES = 64 * 1024
_STDERR_BYTES = 4000


class Agent:
    """No method blocks, whatever the agent does or fails to do with its streams."""

    def __init__(self, command: list[str], folder: str, env: dict[str, str]) -> None:
        (its_stdin, self._stdin), (self._stdout, its_stdout), (self._stderr, its_stderr) = (_pipe() for _ in range(3))
        self._pid = os.fork()
        if self._pid == 0:
            _execute(command, folder, env, [its_stdin, its_stdout, its_stderr])
        for fd in (its_stdin, its_stdout, its_stderr):
            os.close(fd)
        self._input: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._wanted = threading.Semaphore(0)
        self._exit_code: queue.SimpleQueue[int] = queue.SimpleQueue()
        self._stderr_tail: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        for job in (self._feed, self._forward, self._drain, self._reap):
            threading.Thread(target=job, daemon=True).start()

    def write(self, data: bytes) -> None:
        self._input.put(data)

    def read(self) -> None:
        """Has one more piece of its output sent, or its end. Nothing is read unasked, so a flood stays in the pipe."""
        self._wanted.release()

    def _feed(self) -> None:
        with contextlib.suppress(BrokenPipeError):
            while True:
                write_all(self._stdin, self._input.get())

    def _forward(self) -> None:
        while self._wanted.acquire() and (chunk := os.read(self._stdout, _CHUNK_BYTES)):
            send({"type": "output"}, chunk)
        send({"type": "exit", "code": self._exit_code.get()}, self._stderr_tail.get())

    def _drain(self) -> None:
        tail = b""
        while chunk := os.read(self._stderr, _CHUNK_BYTES):
            tail = (tail + chunk)[-_STDERR_BYTES:]
        self._stderr_tail.put(tail)

    def _reap(self) -> None:
        pid = status = 0
        while pid != self._pid:
            pid, status = os.wait()
        # A background child would otherwise hold the pipes open.
        signal_untrusted(signal.SIGKILL)
        self._exit_code.put(os.waitstatus_to_exitcode(status))


def _pipe() -> tuple[int, int]:
    """The agent owns it, or it could not open /dev/stderr."""
    ends = os.pipe()
    with contextlib.suppress(OSError):
        os.fchown(ends[0], AGENT, AGENT)
    return ends


def _execute(command: list[str], folder: str, env: dict[str, str], streams: list[int]) -> NoReturn:
    try:
        for target, fd in enumerate(streams):
            os.dup2(fd, target)
        os.setsid()
        for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(ignored_by_python, signal.SIG_DFL)
        become(AGENT)
        os.mkdir(home(AGENT))
        os.chdir(folder)
        os.execvpe(command[0], command, {**os.environ, **env})
    except Exception as error:
        write_all(2, f"could not start {command[0]!r}: {error}".encode())
    finally:
        os._exit(127)
