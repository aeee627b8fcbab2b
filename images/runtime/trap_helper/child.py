"""What every forked child does before and after it runs untrusted code."""

from __future__ import annotations

import os
import signal
import sys
from typing import Callable, NoReturn


def run_child(output: int, keep: list[int], main: Callable[[], int]) -> NoReturn:
    """Cuts a fresh fork off from the helper's stream and every other descriptor but `keep`, runs `main` and exits."""
    code = 1
    try:
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.setsid()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(output, 1)
        os.dup2(output, 2)
        close_all_but(keep)
        code = main()
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        exit_now(code)


def close_all_but(keep: list[int]) -> None:
    for fd in map(int, os.listdir("/proc/self/fd")):
        if fd > 2 and fd not in keep:
            os.closerange(fd, fd + 1)


def exit_now(code: int) -> NoReturn:
    """Skips the interpreter's shutdown, and with it whatever untrusted code registered for it."""
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        os._exit(code)
