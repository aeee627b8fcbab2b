"""Files that one side makes, with whatever mode, are as open to the other side as to their owner."""

from __future__ import annotations

import errno
import functools
import os
import stat
import tempfile
from typing import Any, Callable

from trap_helper.users import AGENT, PATCHED, TESTER, home

from .channel import expect
from .names import is_writable

# Both sides' temporary folder. Every sandbox has it.
SHARED = "/tmp/shared"
# The audit events that make or change a file, and which of their arguments is its path.
_PATH_ARGUMENT = {"open": 0, "os.mkdir": 0, "os.chmod": 0, "os.rename": 1, "os.link": 1, "sqlite3.connect": 0}
_lstat, _chmod, _getcwd, _getuid = os.lstat, os.chmod, os.getcwd, os.getuid
_OWNERS_ONLY: dict[str, Callable[..., None]] = {"chmod": os.chmod, "utime": os.utime}
EVENTS = frozenset(_PATH_ARGUMENT)


def absolute(path: Any) -> str | None:
    """None for a descriptor, or for an object that would have to be asked."""
    if type(path) not in (str, bytes) and type(path).__module__.partition(".")[0] != "pathlib":
        return None
    text = os.fsdecode(path)
    try:
        return text if text.startswith("/") else f"{_getcwd()}/{text}"
    except OSError:
        return None


class Scratch:
    def __init__(self, ask: Callable[..., Any]) -> None:
        self._touched: set[str] = set()
        for name in _OWNERS_ONLY:
            setattr(os, name, _or_ask_owner(name, ask))
        for name in ("chown", "fchown", "lchown"):
            setattr(os, name, _as_one_user(getattr(os, name)))
        os.umask(0)
        os.environ["TMPDIR"] = tempfile.tempdir = SHARED

    def notice(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or arguments[2] & os.O_CREAT:
            if path := absolute(arguments[_PATH_ARGUMENT[event]]):
                self._touched.add(path)
                if event == "os.rename" and (old := absolute(arguments[0])):
                    self._touched |= {path + each[len(old) :] for each in self._touched if each.startswith(f"{old}/")}

    def notice_all(self) -> None:
        """A child process may have made files, of which no audit event tells."""
        for folder, folders, files in os.walk(SHARED):
            self._touched.update(f"{folder}/{name}" for name in (*folders, *files))

    def widen(self) -> None:
        """Called before the other side runs."""
        if not self._touched:
            return
        for path in sorted(map(os.path.normpath, self._touched)):
            if not is_writable(path) or path.startswith(home(TESTER)):
                continue
            try:
                status = _lstat(path)
                mode = (status.st_mode >> 6 & 0o7) * 0o111
                if status.st_uid == _getuid() and not stat.S_ISLNK(status.st_mode) and status.st_mode & 0o777 != mode:
                    _chmod(path, mode)
            except (OSError, ValueError):
                continue
        self._touched.clear()


def as_owner(name: str, path: str, arguments: tuple[Any, ...], nanoseconds: Any) -> None:
    """Changes the mode or the times of a temporary file for the other side, which doesn't own it."""
    if not os.path.realpath(expect(path, str)).startswith(f"{SHARED}/"):
        raise PermissionError(errno.EPERM, os.strerror(errno.EPERM), path)
    _OWNERS_ONLY[name](path, *expect(arguments, tuple), **({"ns": nanoseconds} if nanoseconds else {}))


def _or_ask_owner(name: str, ask: Callable[..., Any]) -> Callable[..., None]:
    change = _OWNERS_ONLY[name]

    @functools.wraps(change)
    def either(path: Any, *arguments: Any, **keywords: Any) -> None:
        try:
            change(path, *arguments, **keywords)
        except PermissionError as error:
            if error.errno != errno.EPERM or keywords.get("dir_fd") or not (whole := absolute(path)):
                raise
            given = arguments or tuple(keywords[key] for key in ("mode", "times") if key in keywords)
            ask("as owner", name, whole, given, keywords.get("ns"))

    return _in_place_of(change, either)


def _as_one_user(change: Callable[..., None]) -> Callable[..., None]:
    """An ordinary run has one user, so giving a file to any of the sandbox's users changes nothing."""

    @functools.wraps(change)
    def give(path: Any, uid: int, gid: int, **keywords: Any) -> None:
        change(path, *(-1 if each in (AGENT, PATCHED, TESTER) else each for each in (uid, gid)), **keywords)

    return _in_place_of(change, give)


def _in_place_of(original: Callable[..., None], replacement: Callable[..., None]) -> Callable[..., None]:
    for supported in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
        if original in supported:
            supported.add(replacement)
    return replacement
