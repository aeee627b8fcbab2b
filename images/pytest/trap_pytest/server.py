"""The test server: a process that has imported pytest, and forks each run. trap_helper/test_server.py is its client.

It hands each job on unread. So no hidden test is ever in its memory, for patched code to find in the copy that it
inherits.
"""

from __future__ import annotations

import os
import socket
import struct
from functools import partial

from trap_helper.child import run_child
from trap_helper.users import empty_bounding_set, take_helper_id

from . import runs

_STATUS = struct.Struct("i")
# The wait status of a process that exited with code 1.
_FAILED = 1 << 8


def serve() -> None:
    helper = socket.socket(fileno=3)
    empty_bounding_set()
    take_helper_id()
    helper.sendall(_STATUS.pack(0))
    while True:
        mode, fds, _, _ = socket.recv_fds(helper, 64, 3)
        if not fds:
            return
        helper.sendall(_STATUS.pack(_run(helper, mode.decode(), *fds)))


def _run(helper: socket.socket, mode: str, job: int, output: int, report: int) -> int:
    try:
        pid = os.fork()
        if pid == 0:
            helper.close()
            run_child(output, [job, report], partial(runs.run, mode, job, report))
    except OSError as error:
        os.write(output, f"the tests could not be started: {error.strerror}\n".encode())
        return _FAILED
    finally:
        for fd in (job, output, report):
            os.close(fd)
    return os.waitpid(pid, 0)[1]
