"""What a child of the helper turns into: a shell, or a search. Each of these is called in the child, as root."""

from __future__ import annotations

import fcntl
import os
import re
import signal
import sys
from typing import NoReturn

from . import users
from .wire import Header

_SHELL = "/bin/bash" if os.path.exists("/bin/bash") else "/bin/sh"
_LONGEST_MATCH = 400


class Shell:
    def __init__(self, settings: Header) -> None:
        self._workspace: str = settings["workspace"]
        self._ignored: list[str] = settings["ignored"]
        self._activate = f"{{ {settings['activate']}\n}} || exit\n" if settings["activate"] else ""
        # Without SHELL, bash looks its user up.
        self._env: dict[str, str] = {"SHELL": _SHELL, **settings["env"]}

    def perform(self, request: Header, passed: list[int]) -> int:
        """The descriptors in `passed` become the command's 3, 4 and so on."""
        user = users.named(request.get("user", "agent"))
        users.give_up_root(user, [users.HELPER] if request["op"] == "start" else [])
        if request["op"] == "search":
            os.chdir(self._workspace)
            return _search(request["pattern"], request["path"], self._ignored)
        self.execute(request["command"], {**request.get("env", {}), **users.variables(user)}, passed)

    def execute(self, command: str, env: dict[str, str], passed: list[int]) -> NoReturn:
        copies = [fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, 3 + len(passed)) for fd in passed]
        for number, copy in enumerate(copies, 3):
            os.dup2(copy, number)
        # Python ignores SIGPIPE, and the command would inherit that. SIGXFSZ stays ignored, so that a write past the
        # limit on a file's size fails with a message.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        try:
            os.chdir(self._workspace)
            os.execve(_SHELL, [os.path.basename(_SHELL), "-c", self._activate + command], {**self._env, **env})
        except OSError as error:
            os.write(2, f"{error.filename or _SHELL}: {error.strerror}\n".encode())
            os._exit(127)

    def open_interactive(self) -> None:
        """For a process that the engine has started in a running sandbox: becomes a shell like an agent's."""
        os.umask(0o022)
        users.empty_bounding_set()
        if os.isatty(0):
            os.fchown(0, users.AGENT, users.AGENT)
        terminal = {"TERM": os.environ["TERM"]} if "TERM" in os.environ else {}
        self.perform({"op": "run", "command": 'exec "$0"', "env": terminal}, [])


def _search(expression: str, start: str, ignored: list[str]) -> int:
    """Here and not in the controller, because a pattern can take any time to match."""
    try:
        pattern = re.compile(expression)
    except (re.error, RecursionError, OverflowError) as error:
        print(f"pattern is not a valid regular expression: {error}")
        return 2
    for path in _files_below(start, ignored):
        try:
            with open(path, "rb") as file:
                if b"\0" in file.read(8000):
                    continue
                file.seek(0)
                for number, raw in enumerate(file, 1):
                    line = raw.decode(errors="replace").rstrip("\r\n")
                    if pattern.search(line):
                        sys.stdout.buffer.write(os.fsencode(f"{path}:{number}:{line[:_LONGEST_MATCH]}\n"))
        except OSError:
            continue
    return 0


def _files_below(path: str, ignored: list[str]) -> list[str]:
    found = [path]
    for folder, folders, names in os.walk(path or "."):
        folders[:] = [name for name in folders if name not in ignored]
        found += [os.path.normpath(f"{folder}/{name}") for name in names if name not in ignored]
    return sorted(each for each in found if os.path.isfile(each) and not os.path.islink(each))
