"""A process that a test starts may run the patched code, so it is started on the patched side, as that user."""

from __future__ import annotations

import os
import re
import subprocess
import sys
from typing import Any, Callable

from trap_helper.users import TESTER, variables

from .bridge import Bridge
from .channel import expect
from .descriptors import Descriptors
from .names import is_writable
from .progress import Progress

# These modules start programs only to learn about the machine.
_SYSTEM_QUERIES = ("ctypes.util", "platform", "uuid")
# Commands that make the test's checks themselves. The patched side reports their exit code, and could fake it.
_CHECKS = re.compile(r"assert|\b(py\.?test|unittest|doctest)\b(?!-)|(^|[|;&]\s*|/bin/)(diff|cmp|grep|test)\s")
_LONGEST_SCRIPT = 1 << 20
_Popen: Any = subprocess.Popen


class Starter:
    """On the tests' side: changes `Popen` so that it makes its pipes here, and has the patched side start the child."""

    def __init__(self, bridge: Bridge, descriptors: Descriptors, progress: Progress) -> None:
        self._bridge, self._descriptors, self._progress = bridge, descriptors, progress
        # True while one of `_SYSTEM_QUERIES` starts a process as the tests' user, which the audit hook then allows.
        self.running_system_query = False
        execute = _Popen._execute_child

        def execute_child(process: Any, *arguments: Any) -> None:
            if _caller() not in _SYSTEM_QUERIES:
                return self._start(process, *arguments)
            self.running_system_query = True
            try:
                execute(process, *arguments)
            finally:
                self.running_system_query = False

        _Popen._execute_child = execute_child
        for name, remote in (("poll", self._poll), ("wait", self._wait), ("send_signal", self._signal)):
            setattr(_Popen, name, _either(getattr(_Popen, name), remote))

    def _start(self, process: Any, command: Any, executable: Any, before: Any, *rest: Any) -> None:
        _, passed, cwd, env, _, _, shell, *pipes = rest[:13]
        words = [command] if isinstance(command, (str, bytes, os.PathLike)) else command
        words = tuple(map(os.fsdecode, words))
        if before or passed:
            self._progress.give_up("it starts a process that shares more than its standard streams")
        if _CHECKS.search(" ".join(words)) or any("assert" in _script(word, cwd) for word in words):
            self._progress.give_up("it starts a process that makes the checks, which the patched code could fake")
        streams = (pipes[0], pipes[3], pipes[5])
        self._descriptors.pass_on([fd for fd in streams if fd != -1])
        options = {"executable": executable and os.fsdecode(executable), "cwd": cwd and os.fsdecode(cwd)}
        options |= {"shell": bool(shell), "env": None if env is None else _environment(env)}
        process.pid = expect(self._bridge.ask("spawn", words, tuple(fd != -1 for fd in streams), options), int)
        process.on_patched_side = True
        process._close_pipe_fds(*pipes)

    def _poll(self, process: Any) -> int | None:
        return self._status(process, 0)

    def _wait(self, process: Any, timeout: float | None = None) -> int:
        if (status := self._status(process, timeout)) is None:
            raise subprocess.TimeoutExpired(process.args, timeout or 0)
        return status

    def _status(self, process: Any, timeout: float | None) -> int | None:
        if process.returncode is None and (status := self._bridge.ask("wait", process.pid, timeout)) is not None:
            process.returncode = expect(status, int)
        code: int | None = process.returncode
        return code

    def _signal(self, process: Any, sig: int) -> None:
        if process.returncode is None:
            self._bridge.ask("signal", process.pid, int(sig))


class Children:
    """On the patched side: starts, awaits and signals the processes that `Starter` asks for."""

    def __init__(self, descriptors: Descriptors, on_exit: Callable[[], None]) -> None:
        self._descriptors, self._on_exit = descriptors, on_exit
        self._running: dict[int, Any] = {}

    def spawn(self, words: tuple[str, ...], piped: tuple[bool, ...], options: dict[str, Any]) -> int:
        received = self._descriptors.take(sum(piped))
        fds = iter(received)
        streams = {name: next(fds) for name, given in zip(("stdin", "stdout", "stderr"), piped) if given}
        if options["env"] is not None:
            options["env"] = {key: os.environ[key] if value is None else value for key, value in options["env"]}
        try:
            child = _Popen(words, **streams, **options)
        finally:
            for fd in received:
                os.close(fd)
        self._running[child.pid] = child
        return int(child.pid)

    def wait(self, pid: int, timeout: float | None) -> int | None:
        try:
            status: int = self._running[pid].wait(timeout)
        except subprocess.TimeoutExpired:
            return None
        self._on_exit()
        return status

    def signal(self, pid: int, number: int) -> None:
        self._running[pid].send_signal(number)


def _either(local: Callable[..., Any], remote: Callable[..., Any]) -> Callable[..., Any]:
    def method(process: Any, *arguments: Any, **keywords: Any) -> Any:
        return (remote if hasattr(process, "on_patched_side") else local)(process, *arguments, **keywords)

    return method


def _caller() -> str:
    frame: Any = sys._getframe(2)
    while frame.f_globals.get("__name__") == "subprocess":
        frame = frame.f_back
    return str(frame.f_globals.get("__name__"))


def _script(word: str, cwd: Any) -> str:
    """The text of a script of the tests' that a command names. The library's own can't be read here."""
    path = os.path.abspath(os.path.join(os.fsdecode(cwd or "."), word))
    if not (word.endswith((".py", ".sh")) and is_writable(path) and os.path.isfile(path) and os.access(path, os.R_OK)):
        return ""
    with open(path, errors="replace") as file:
        return file.read(_LONGEST_SCRIPT)


def _environment(env: Any) -> tuple[tuple[str, str | None], ...]:
    """The child's variables, without pytest's, which name the test.

    The name and the home of the tests' user are sent as None, for the patched side to fill in its own.
    """
    own = variables(TESTER)
    pairs = ((os.fsdecode(key), os.fsdecode(value)) for key, value in env.items())
    return tuple((key, None if own.get(key) == text else text) for key, text in pairs if not key.startswith("PYTEST_"))
