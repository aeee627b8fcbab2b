"""Watches what the tests' own process does with what the patched side has left for it."""

from __future__ import annotations

import errno
import os
import stat
import sys
from collections.abc import Set
from typing import Any, NoReturn

from trap_helper.users import AGENT, PATCHED

from ..suite.workspace import WORKSPACE
from . import scratch
from .names import is_writable
from .processes import Starter
from .profile import site
from .tests_side import TestsSide

_PROCESSES = frozenset(["subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.fork", "os.forkpty"])
# How multiprocessing starts a process by default from Python 3.14.
_PROCESSES |= {"_posixsubprocess.fork_exec"}
# The modules that evaluate an annotation's text.
_EVALUATORS = ("/typing.py", "/inspect.py", "/annotationlib.py")
_WATCHED = _PROCESSES | scratch.EVENTS | {"pickle.find_class", "exec"}
_MOST_LINKS = 40
# The controller has the same list, and makes such files unreadable for the tests' user where the patch wrote them.
_CODE = (".py", ".pyc", ".pyw", ".so", ".pth", ".sh", ".pyz", ".egg", ".whl")
_lstat = os.lstat


class Audit:
    def __init__(self, bridge: TestsSide, frozen: Set[str], starter: Starter) -> None:
        self._bridge, self._profile, self._progress = bridge, bridge.profile, bridge.progress
        self._frozen, self._starter = frozen, starter

    def __call__(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _WATCHED:
            return
        if event in _PROCESSES:
            if not self._starter.running_system_query:
                self._progress.give_up("it starts a process other than by `subprocess`")
        elif event == "exec":
            self._check_code(getattr(arguments[0], "co_filename", ""), sys._getframe(1).f_code.co_filename)
        elif event == "pickle.find_class":
            if not self._profile.allows("unpickle", name := "{}.{}".format(*arguments)):
                self._refuse(f"unpickling {name}")
        elif event in scratch.EVENTS:
            self._bridge.files.notice(event, arguments)
            if event == "open":
                self._check_open(arguments[0])

    def _check_code(self, file: str, caller: str) -> None:
        """pytest loads some files past the finder, and a test may evaluate text, as in `eval(repr(value))`."""
        if caller.startswith(WORKSPACE) or (is_writable(file) and os.path.realpath(file) not in self._frozen):
            self._progress.give_up("it runs code that isn't frozen, which the patched code could have written")
        # The library could have chosen the text: an annotation, or what it gives to a template engine of the tests.
        is_text = not file.startswith(("/", "<frozen ")) and not _is_importing()
        if caller.endswith(_EVALUATORS) or (is_text and self._bridge.serving):
            if not self._profile.allows("compile_text", site=site()):
                self._refuse("running text as code")

    def _check_open(self, opened: Any) -> None:
        """A path or a link from the patched side could show a test its own expected output, or have it write a test."""
        if type(opened) is int and opened == self._progress.report_fd:
            self._refuse("opening the result channel")
        path = scratch.absolute(opened)
        if path is None or "\0" in path:
            return
        real = os.path.realpath(path)
        if real not in self._frozen and _is_project_code(real):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
        is_code = real.startswith(WORKSPACE) and real.endswith((".py", ".pyc"))
        if not (real in self._frozen or is_code or real.startswith("/proc")):
            return
        if real.endswith(".pyc") and real not in self._frozen:
            raise PermissionError(f"sealed tests load no bytecode from {WORKSPACE}")
        if real != path and _is_planted(path) and not self._profile.allows("follow_link", real):
            self._refuse(f"following {path}, a link that the patched code made to a file of the tests")
        # pytest reads the tests' source whenever it has to explain a failure.
        if real in self._frozen and (self._bridge.serving or not is_code):
            if not self._profile.allows("open_frozen_file", real, "" if is_code else site()):
                self._refuse(f"opening {path}")

    def _refuse(self, what: str) -> NoReturn:
        self._bridge.refuse(what)
        raise PermissionError(f"a sealed run doesn't allow {what}, which the gold patch had no need of here")


def _is_project_code(path: str) -> bool:
    """A test that reads the project's code can't be sealed, whichever files a patch happens to change."""
    try:
        info = _lstat(path) if path.startswith(f"{WORKSPACE}/") else None
    except OSError:
        return False
    if not (info and stat.S_ISREG(info.st_mode) and info.st_uid in (0, AGENT)):
        return False
    return path.endswith(_CODE) or bool(info.st_mode & stat.S_IXUSR)


def _is_importing() -> bool:
    """Whether an installed module is being imported, which may define a dataclass or a namedtuple."""
    frame: Any = sys._getframe(1)
    while frame and not frame.f_code.co_filename.startswith((WORKSPACE, "<frozen importlib")):
        frame = frame.f_back
    return frame is not None and not frame.f_code.co_filename.startswith(WORKSPACE)


def _is_planted(path: str) -> bool:
    """Whether one of the links on the way belongs to the patched side."""
    for _ in range(_MOST_LINKS):
        parts = path.split("/")
        link = next((each for n in range(2, len(parts) + 1) if os.path.islink(each := "/".join(parts[:n]))), None)
        if link is None:
            return False
        if os.lstat(link).st_uid in (AGENT, PATCHED):
            return True
        path = os.path.join(os.path.dirname(link), os.readlink(link)) + path[len(link) :]
    return True
