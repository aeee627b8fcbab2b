"""File access that stays safe while untrusted processes swap links under it.

The helper is root, so it never gives the kernel a path through a folder that they can write. It opens one name at a
time, relative to the folder that it holds open already, and refuses a link at each.
"""

from __future__ import annotations

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from .users import AGENT

_UNTRUSTED = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOCTTY
_MOST_OPEN_FOLDERS = 100


@contextmanager
def opened(name: str, parent: int | None = None, flags: int | None = None) -> Iterator[int]:
    """By default, a folder."""
    fd = _open_folder(name, parent) if flags is None else os.open(name, flags, 0o600, dir_fd=parent)
    try:
        yield fd
    finally:
        os.close(fd)


def _open_folder(name: str, parent: int | None) -> int:
    """It doesn't pass O_DIRECTORY, because with that gVisor follows a link in spite of O_NOFOLLOW."""
    try:
        fd = os.open(name, _UNTRUSTED, dir_fd=parent)
    except OSError as error:
        # These are the errors for a link and for a socket.
        if error.errno not in (errno.ELOOP, errno.ENXIO):
            raise
    else:
        if stat.S_ISDIR(os.fstat(fd).st_mode):
            return fd
        os.close(fd)
    raise NotADirectoryError(errno.ENOTDIR, os.strerror(errno.ENOTDIR), name)


@contextmanager
def opened_file(name: str, parent: int) -> Iterator[int]:
    """A regular file of the agent's, for reading. One of root's could be a hard link to what only root may read."""
    with opened(name, parent, _UNTRUSTED) as fd:
        info = os.fstat(fd)
        if not stat.S_ISREG(info.st_mode) or (info.st_uid != AGENT and info.st_nlink > 1):
            raise OSError(errno.EACCES, "not a file of the workspace")
        yield fd


@contextmanager
def parent_of(root: int, path: str, make: bool = False) -> Iterator[tuple[int, str]]:
    """The folder that holds a path, and the path's last name. With `make`, folders replace what is in the way."""
    *folders, last = path.split("/")
    fd = os.dup(root)
    try:
        for name in folders:
            if make and not is_folder(fd, name):
                remove(fd, name)
                make_folder(fd, name)
            inner = _open_folder(name, fd)
            os.close(fd)
            fd = inner
        yield fd, last
    finally:
        os.close(fd)


def is_folder(parent: int, name: str) -> bool:
    try:
        return stat.S_ISDIR(os.lstat(name, dir_fd=parent).st_mode)
    except FileNotFoundError:
        return False


def make_folder(parent: int, name: str) -> None:
    os.mkdir(name, 0o755, dir_fd=parent)
    with opened(name, parent) as folder:
        os.fchown(folder, AGENT, AGENT)


def remove(parent: int, name: str) -> None:
    """Whatever it is, if it is there."""
    with suppress(FileNotFoundError):
        if not is_folder(parent, name):
            return os.unlink(name, dir_fd=parent)
        with opened(name, parent) as folder:
            empty(folder)
        os.rmdir(name, dir_fd=parent)


def empty(top: int) -> None:
    """Folders that are nested very deeply are moved up to the top first, so that no depth is too great."""
    waiting = os.listdir(top)

    def remove_at(parent: int, name: str, depth: int) -> None:
        if not is_folder(parent, name):
            os.unlink(name, dir_fd=parent)
        elif depth == _MOST_OPEN_FOLDERS:
            waiting.append(os.urandom(12).hex())
            os.rename(name, waiting[-1], src_dir_fd=parent, dst_dir_fd=top)
        else:
            with opened(name, parent) as folder:
                for child in os.listdir(folder):
                    remove_at(folder, child, depth + 1)
            os.rmdir(name, dir_fd=parent)

    while waiting:
        remove_at(top, waiting.pop(), 0)
